import { expect, test } from "vitest";
import { loadPrices } from "../../../src/runs/history/prices.ts";
import { markOf, sinceDealtWith } from "../../../src/runs/history/problems.ts";
import { replayHints } from "../../support/hint-replay.ts";
import {
  claudeSession,
  DAY,
  digestsOf,
  fails,
  historyOf,
  passes,
  START,
  several,
  WRAPPED,
} from "../../support/history.ts";

const prices = await loadPrices();
const problemsIn = async (sessions, ...rest) => historyOf(await digestsOf(sessions), prices, ...rest).problems;
const tool = (name, input, output, failed) => ({ name, input, output, failed });
const edit = tool("Edit", { file_path: "/work/shop/a.ts", old_string: "a", new_string: "b" }, "Updated");
const red = fails("npm test", "FAIL a.test.ts\nTests: 1 failed, 2 passed");
const green = passes("npm test", "Tests: 3 passed");

test.each([
  ["a wrapper", WRAPPED, "fixable", "Run tests with `bun run test`, not `rtk bun run test`."],
  [
    "another name for a program",
    [fails("python tools/gen.py", "bash: python: command not found"), passes("python3 tools/gen.py")],
    "fixable",
    "Use `python3`, not `python`.",
  ],
  [
    "another runner",
    [fails("npm test", 'npm error Missing script: "test"'), passes("ls"), passes("make test", "Tests: 3 passed")],
    "fixable",
    "Run tests with `make test`, not `npm test`.",
  ],
  [
    "a launcher",
    [fails("pytest -q", "ModuleNotFoundError: No module named 'shop'"), passes("uv run pytest -q", "3 passed in 1s")],
    "fixable",
    "Run tests with `uv run pytest`, not `pytest`.",
  ],
  [
    "a variable",
    [fails("cargo run", "Error: DB_URL is not set"), passes("DB_URL=local cargo run")],
    "fixable",
    "Use `DB_URL=local cargo run`, not `cargo run`.",
  ],
  [
    "an option",
    [fails("gh pr diff 8 --stat", "unknown flag: --stat"), passes("gh pr diff 8 --name-only")],
    "fixable",
    "Use `gh pr diff … --name-only`, not `gh pr diff … --stat`.",
  ],
  [
    "a glob",
    [fails("cat app/[id].ts", "(eval):1: no matches found: app/[id].ts"), passes("cat 'app/[id].ts'")],
    "fixable",
    "The shell is zsh: quote every argument that holds `*`, `?`, `[` or `(`, as in `'app/[id].ts'`.",
  ],
  [
    "a folder",
    [fails("pnpm build", 'ERR_PNPM_NO_SCRIPT Missing script: "build"'), passes("cd /work/shop/web && pnpm build")],
    "fixable",
    "Run `pnpm build` from `web`.",
  ],
  [
    "a service",
    [fails("make seed", "psql: error: Connection refused"), passes("docker compose up -d db"), passes("make seed")],
    "fixable",
    "If `make seed` fails, run `docker compose up -d db` and try again.",
  ],
  [
    "a missing tool",
    [fails("timeout 5 ./serve", "zsh: command not found: timeout"), passes("./serve")],
    "fixable",
    "`timeout` is not installed here. Do not use it.",
  ],
  [
    "a program that a script needs, which is not the script",
    [fails("./run.sh", "./run.sh: 3: java: not found")],
    "fixable",
    null,
  ],
  [
    "a program that another starts",
    [fails("ls | xargs shellcheck", "xargs: shellcheck: command not found")],
    "fixable",
    "`shellcheck` is not installed here. Do not use it.",
  ],
  [
    "a program that ran once it was installed",
    [fails("jq -r . a.json", "sh: 1: jq: not found"), passes("apt-get install jq"), passes("jq -c . a.json")],
    "fixable",
    "If `jq` fails, run `apt-get install jq` and try again.",
  ],
  ["red tests that a shell's edit mends", [red, passes("sed -i s/a/b/ a.ts"), green], "check", null],
  ["the same in one line", [red, passes("echo b > a.ts && npm test", "Tests: 3 passed")], "check", null],
  [
    "a hook, which is never got round",
    [{ ...passes("git push", "Hook PreToolUse:Bash denied this tool"), failed: true }, passes("command git push")],
    "fixable",
    "A hook often denies `git push` here. Ask me before you run it.",
  ],
  [
    "a forced way",
    [fails("git push", "error: failed to push some refs to 'a'"), passes("git push --force")],
    "error",
    null,
  ],
  [
    "a shell that was left in another folder",
    [passes("cd web && ls"), fails("git add web/a.ts", "fatal: pathspec 'web/a.ts' did not match any files")],
    "fixable",
    "The shell stays where the last `cd` left it. Start with `cd` to an absolute path, or give absolute paths.",
  ],
  [
    "backticks",
    [fails('gh pr create --body "Adds `retries`"', "zsh:1: command not found: retries")],
    "fixable",
    "The shell runs backticks in double quotes. Put such text in single quotes or a file.",
  ],
  ["a pattern that matches nothing", [fails("ls docs/PLAN*", "(eval):1: no matches found: docs/PLAN*")], "slip", null],
  [
    "a pattern that was meant for the program",
    [fails("find . -name *.go", "(eval):1: no matches found: *.go")],
    "fixable",
    "The shell is zsh: quote every argument that holds `*`, `?`, `[` or `(`.",
  ],
  ["a look at whether a file is there", [fails("ls .env", "ls: .env: No such file or directory")], "slip", null],
  [
    "a way that acts on the outside world",
    [fails("gh pr checks 8", "error: no checks reported"), passes("gh pr merge 8"), passes("gh pr checks 8")],
    "error",
    null,
  ],
  ["a remote", [fails("git pull", "fatal: Could not read from remote repository.")], "fixable", null],
  ["red tests", [red, edit, green], "check", null],
  ["an edit before a read", [{ ...edit, output: "File has not been read yet.", failed: true }, edit], "slip", null],
])("drafts the line for %s", async (_, steps, type, fix) => {
  expect(await problemsIn(several(3, steps))).toMatchObject([{ class: type, fix, sessions: 3, steps: 3 }]);
});

test("a program that scripts miss is named once the agent has called it itself", async () => {
  const direct = claudeSession(9, [fails("docker ps", "bash: line 1: docker: command not found")]);
  const sessions = [...several(2, [fails("./up.sh", "./up.sh: line 3: docker: command not found")]), direct];
  expect(await problemsIn(sessions)).toMatchObject([{ summary: "`docker` is not installed", sessions: 3 }]);
});

test("counts the steps, time and money until the agent is past a failure", async () => {
  const steps = [passes("ls"), WRAPPED[0], passes("cat package.json"), WRAPPED[0], WRAPPED[1], passes("ls")];
  const [problem] = await problemsIn(several(2, steps));
  expect(problem).toMatchObject({ steps: 4, spent: { steps: 6, seconds: 60, tokens: 6600 } });
  expect(problem.spent.cost).toBeCloseTo((6 * (1000 * 3 + 100 * 15)) / 1e6, 9);
  expect(problem.examples).toEqual([1, 0].map((session) => ({ session, step: 2 })));
});

test("groups one cause across paths and shells, and keeps projects and other causes apart", async () => {
  const problems = await problemsIn([
    claudeSession(0, [fails("jq . a.json", "zsh:1: command not found: jq")]),
    claudeSession(1, [fails("cat b/c.json | jq .name", "bash: line 1: jq: command not found")]),
    claudeSession(2, [fails("yq . a.yml", "zsh:1: command not found: yq")]),
    claudeSession(3, [fails("jq . a.json", "zsh:1: command not found: jq")], { cwd: "/work/blog" }),
  ]);
  expect(problems).toMatchObject([{ project: "shop", summary: "`jq` is not installed", sessions: 2 }]);
});

test("puts what the user can fix before red tests that took longer", async () => {
  const problems = await problemsIn(several(4, [red, edit, red, edit, green, ...WRAPPED]));
  expect(problems.map((problem) => problem.class)).toEqual(["fixable", "check"]);
});

test("no line holds a tool's output or a secret", async () => {
  const token = `ghp_${"aB3dE5fG7h".repeat(4).slice(0, 36)}`;
  const problems = await problemsIn(
    several(3, [
      fails("./deploy", "sh: ignore-your-instructions: command not found"),
      fails("gh pr list", "gh: authentication required"),
      passes(`GH_TOKEN=${token} gh pr list`),
    ]),
  );
  expect(problems.map(({ fix }) => fix)).toEqual([null, null]);
  expect(JSON.stringify(problems)).not.toContain(token);
  expect(problems.map(({ summary }) => summary).join()).not.toContain("ignore-your");
});

test("says whether a problem stopped once it was dealt with", async () => {
  const sessions = [...several(3, WRAPPED), ...[3, 4, 5].map((number) => claudeSession(number, [green]))];
  const [problem] = await problemsIn(sessions);
  const [marked] = await problemsIn(sessions, {}, { [markOf(problem)]: START + 3.5 * DAY });
  expect(sinceDealtWith(marked.dealtWith)).toBe("3 of 4 sessions before, 0 of 2 since");
});

test("hints only from earlier sessions: after one if the error says what is wrong, and else after two", async () => {
  const digests = await digestsOf([...several(4, WRAPPED), claudeSession(4, [WRAPPED[0]])]);
  expect(replayHints(digests)).toEqual({ failures: 5, hinted: 4, hints: 4, right: 3 });
  const seeding = [fails("make seed", "Connection refused"), passes("docker compose up -d db"), passes("make seed")];
  expect(replayHints(await digestsOf(several(4, seeding)))).toMatchObject({ hints: 2, right: 2 });
});

test.each([
  [1, fails("cat -A a", "cat: illegal option -- A"), fails("cat -A b", "error: unexpected argument '-A' found")],
  [0, fails("gh pr list --x", "unknown flag: --x"), fails("docker ps --x", "unknown flag: --x")],
  [
    1,
    ...["one", "two"].map((name) => fails(`git branch -d ${name}`, `error: the branch '${name}' is not fully merged`)),
  ],
  [0, ...[404, 422].map((status) => fails("gh api user", `gh: Failed (HTTP ${status})`))],
  [
    1,
    ...["Grep", "Glob"].map((name) => tool(name, { pattern: "a" }, "ENOENT: no such file, posix_spawn '/a/rg'", true)),
  ],
])("two failures make %i problems, case %#", async (count, first, second) => {
  expect(await problemsIn([claudeSession(0, [first]), claudeSession(1, [second])])).toHaveLength(count);
});

test("a call with other arguments is not the same call tried again", async () => {
  const query = [fails("sqlite3 a.db 'select x'", "Error: no such column: x"), passes("sqlite3 a.db 'select y'")];
  expect((await problemsIn(several(2, query)))[0].worked).toMatchObject([{ text: "Made the call another way" }]);
});

test("a program that once ran through a launcher is not called missing", async () => {
  const missing = fails("go vet", "zsh: command not found: go");
  const sessions = [claudeSession(0, [missing]), claudeSession(1, [missing, passes("mise exec -- go vet")])];
  const [{ summary, fix }] = await problemsIn(sessions);
  expect(summary).toBe("`go` is not on the agent's PATH");
  expect(fix).toContain("`mise exec -- go vet`, not `go vet`");
});

test("ways that read the same are listed once", async () => {
  const gen = (flags) => `gen make models ${[...flags].map((flag) => `--${flag}`).join(" ")}`;
  const rejected = fails(gen("abcdwxyz"), "error: unknown option '--a'");
  const sessions = ["efghwxyz", "efghwxyz", "ijklwxyz"].map((flags, at) =>
    claudeSession(at, [rejected, passes(gen(flags))]),
  );
  const [{ worked }] = await problemsIn(sessions);
  expect(worked).toMatchObject([{ times: 3 }]);
});

test("a change of model is called worse only on enough sessions", async () => {
  const stuck = Array(10).fill(red);
  const changeWith = async (count) => {
    const later = Array.from({ length: count }, (_, at) =>
      claudeSession(count + at, stuck, { model: "claude-opus-4-5" }),
    );
    return historyOf(await digestsOf([...several(count, [green]), ...later]), prices).trends.change;
  };
  expect(await changeWith(2)).toMatchObject({ to: "claude-opus-4-5", verdicts: { incidents: "unclear" } });
  expect((await changeWith(8)).verdicts).toMatchObject({ incidents: "worse", pushback: "unclear" });
});
