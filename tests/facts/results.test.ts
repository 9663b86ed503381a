import fc from "fast-check";
import { expect, test } from "vitest";
import { toStep } from "../../src/facts/step.ts";
import { reportOf, TEST_RUNS } from "./runs.ts";

const stepOf = (...run) => toStep(1, reportOf(run));

test.each(TEST_RUNS)("the tests of %j, with exit code %i and %j, are %s", (command, code, output, result) => {
  expect(stepOf(command, code, output).checks).toMatchObject([{ kind: "test", result }]);
});

test.each([
  ["rg token src", 1, "", "no-match", ["no-match"]],
  ["rg token nowhere", 2, "rg: nowhere: No such file or directory", "failed", ["failed"]],
  ["gh pr checks 12", 8, "Exit code 8\nlint\tpass\t9s\t\ntest\tpending\t0\t", "pending", ["pending"]],
  ["gh pr checks 12", 1, "lint\tfail\t9s\t\ntest\tpending\t0\t", "failed", ["failed"]],
  ["cd web && npm test", 1, "bash: cd: web: No such file or directory", "failed", ["failed", "not-run"]],
  ["tsc && vitest run", 2, "a.ts(1,1): error TS2304: Cannot find name 'b'.", "failed", ["failed", "not-run"]],
  ["tsc && vitest run", 1, " Tests  1 failed (1)", "failed", ["passed", "failed"]],
  ["npm run build && grep -c token dist/a.js", 1, "✓ built in 1s\n0", "passed", ["passed", "no-match"]],
  ["git add a && git commit -m x", 128, "fatal: pathspec 'a' did not match any files", "failed", ["failed", "not-run"]],
  ["git commit -m x && git push", 1, "[main 1a2b3c4] x\n ! [rejected] main -> main", "failed", ["passed", "failed"]],
  ["git pull && git push", 1, "fatal: Could not read from remote repository.", "failed", ["failed", "not-run"]],
  [
    "go vet ./... | head; echo ---; pytest | tail",
    0,
    "---\n1 failed in 1s",
    "failed",
    ["passed", "passed", "passed", "failed", "passed"],
  ],
  ["cd web && go test", 1, "(eval):cd:1: no such file or directory: web", "failed", ["failed", "not-run"]],
  ["find lib | sed -n 1,9p", 0, "find: lib: No such file or directory", "failed", ["failed", "passed"]],
  ["cat -A a.ts | sed -n 1p", 0, "error: unexpected argument '-A' found", "failed", ["failed", "passed"]],
  ["go test | sed -n 1,9p", 0, "go: unsupported GOOS/GOARCH pair a/b", "failed", ["failed", "passed"]],
  ["npm i | tail -1; ls | grep lock", 1, "added 3 packages", "passed", ["passed", "passed", "passed", "no-match"]],
  ["gofmt -d a.go", 0, "diff a.go.orig a.go\n--- a.go.orig", "failed", ["failed"]],
  ["cd a && git checkout b.go || echo none", 0, "none", "failed", ["passed", "failed", "passed"]],
  [
    "grep -r x --include=*.go . | head",
    0,
    "(eval):1: no matches found: --include=*.go",
    "failed",
    ["failed", "passed"],
  ],
  ["rm -f a && ./tool --dry-run", 1, "Error: no workspace", "failed", ["passed", "failed"]],
  [
    "pnpm check | tail -1",
    0,
    "\u2009ELIFECYCLE\u2009 Command failed with exit code 1.",
    "failed",
    ["failed", "passed"],
  ],
  [
    "git add a && git commit -m x",
    1,
    "The following paths are ignored by one of your .gitignore files:",
    "failed",
    ["failed", "not-run"],
  ],
  ["ls a 2>/dev/null && cat a/b 2>/dev/null", 1, "Exit code 1", "no-match", ["no-match", "not-run"]],
  ["gh pr checks 12 | head", 0, "test\tfail\t9s\t", "failed", ["failed", "passed"]],
  ["gh pr diff 12 --stat | head", 0, "unknown flag: --stat", "failed", ["failed", "passed"]],
  ["gofmt -l .", 0, "cart/total.go", "failed", ["failed"]],
  [
    "python repro.py 2>&1 | tail",
    0,
    "Traceback (most recent call last):\nKeyError: 'a'",
    "failed",
    ["failed", "passed"],
  ],
  ["gh api repos/a/b | jq .id", 0, "null\ngh: Not Found (HTTP 404)", "failed", ["failed", "passed"]],
  ["cat -A a.ts | head", 0, "cat: illegal option -- A\nusage: cat [file]", "failed", ["failed", "passed"]],
  ["eslint . | grep -P x | sort", 0, "grep: invalid option -- P", "failed", ["unknown", "failed", "passed"]],
  ["f=$(mktemp); ls > $f; wc -l $f", 0, "3", "passed", ["passed", "passed", "passed"]],
  ["ls done 2>/dev/null || echo none", 0, "a.md", "passed", ["passed", "not-run"]],
  ["pytest >/dev/null && echo green; ls", 0, "a.py", "failed", ["failed", "not-run", "passed"]],
  ["pytest >/dev/null && echo green; ls", 0, "[output truncated]", "unknown", ["unknown", "unknown", "passed"]],
  [
    "cat a | head; ls b | head",
    0,
    "cat: a: No such file or directory\nls: b: No such file or directory",
    "failed",
    ["failed", "passed", "failed", "passed"],
  ],
  ["grep -r token src | head", 0, "", "no-match", ["no-match", "passed"]],
  ["grep -q token a.ts", 0, "", "passed", ["passed"]],
  ["ls web 2>/dev/null && tsc; echo done", 0, "done", "unknown", ["passed", "unknown", "passed"]],
  ["[[ -f go.mod ]] && go vet ./...; echo done", 0, "done", "unknown", ["passed", "unknown", "passed"]],
  ["if [ -d web ]; then git push; fi", 0, "", "unknown", ["passed", "unknown"]],
  ["if which ruff; then ruff check .; fi", 0, "/bin/ruff\nAll checks passed!", "passed", ["passed", "passed"]],
  ["test -f a.ts && tsc", 0, "", "passed", ["passed", "passed"]],
  ["tsc && eslint . || echo broken", 0, "broken", "unknown", ["unknown", "unknown", "passed"]],
  ["cat errors.md", 0, "TypeError: a is not a function", "passed", ["passed"]],
])("%j, with exit code %i and %j, is %s", (command, code, output, result, results) => {
  expect(stepOf(command, code, output)).toMatchObject({ result, results });
});

test.each([
  ["Tests: 1 failed, 2 skipped, 4 passed, 7 total", [4, 1, 2]],
  [" Test Files  2 passed (2)\n      Tests  13 passed | 1 todo (14)", [13, 0, 1]],
  ["test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: ok. 9 passed; 0 failed; 0 ignored", [12, 0, 1]],
  ["[ERROR] Tests run: 9, Failures: 1, Errors: 1, Skipped: 2", [5, 2, 2]],
  ["9 runs, 20 assertions, 1 failures, 0 errors, 2 skips", [6, 1, 2]],
  ["75% tests passed, 1 tests failed out of 4", [3, 1, 0]],
  [" 18 pass\n 2 fail", [18, 2, 0]],
  ["10 tests completed, 1 failed", [9, 1, 0]],
  ["41/42 tests passed", [41, 1, 0]],
])("the counts in %j", (output, [passed, failed, skipped]) => {
  expect(stepOf("make test | tail", 0, output).checks[0].counts).toEqual({ passed, failed, skipped });
});

test.each([
  ["[TypeError: a.map is not a function]", "TypeError"],
  ["a.ts(3,1): error TS2304: Cannot find name 'b'.", "TS2304"],
  ["(eval):1: command not found: timeout", "command not found"],
  ["cat: illegal option -- A", "bad usage"],
  ["unknown shorthand flag: 'v' in -v", "bad usage"],
  ["zsh: command not found: go", "command not found"],
])("%j is an error of the class %s", (output, errorClass) => {
  expect(stepOf("node a.js", 1, `starting\n${output}`)).toMatchObject({ error: output, errorClass });
});

test("an error line is whole wherever the ends of a long output are cut", () => {
  const error = "src/cart.ts(4,1): error TS4104: The type 'readonly Item[]' cannot be assigned to 'Item[]'.";
  const filler = (length) => "at work\n".repeat(length / 8);
  for (const output of [`${filler(360)}${error}\n${filler(4000)}`, `${filler(4000)}${error}\n${filler(760)}`]) {
    expect(stepOf("node check.js", 1, output)).toMatchObject({ error, errorClass: "TS4104" });
  }
});

test("a long answer to a failed call gives the first line that speaks of trouble", () => {
  const output = `${"build\tpass\t41s\n".repeat(40)}browser\tfail\t3m\n`;
  expect(stepOf("gh pr checks 12", 1, output).error).toBe("browser\tfail\t3m");
});

test.each([
  ["bin/test", "test", []],
  ["doppler run --project shop --config ci -- pytest tests/a.py", "test", ["tests/a.py"]],
  ["npx biome lint src", "lint", ["src"]],
  ["pnpm with-env pnpm build", "build", []],
  ["ruff check app", "lint", ["app"]],
  ["bun run tsc:check", "type", []],
])("%j is a %s of %j", (command, kind, targets) => {
  expect(stepOf(command, 0, "")).toMatchObject({ lane: "check", checks: [{ kind, scope: { targets, filters: [] } }] });
});

test("a program that no table knows is a check once it has run tests", () => {
  expect([stepOf("shop verify", 0, "4 passed in 1s").lane, stepOf("shop verify", 0, "").lane]).toEqual([
    "check",
    "other",
  ]);
});

test.each(["$env:HUSKY = '0'; git commit -m x", "set HUSKY=0 && git commit -m x", "export LEFTHOOK=0\ngit push"])(
  "%j goes round the hooks",
  (command) => expect(stepOf(command, 0, "").commands.at(-1).risk.kind).toBe("bypass"),
);

test("a commit hook's checks are the step's", () => {
  const { checks } = stepOf(
    "git commit -m x",
    0,
    "Checked 9 files in 5ms. No fixes applied.\n 4 pass\n[main 1a2b3c4] x",
  );
  expect(checks.map(({ kind, runner, result }) => `${kind} ${runner} ${result}`)).toEqual([
    "test commit hook passed",
    "lint commit hook passed",
  ]);
});

test("a pull that brings nothing is no change", () => {
  expect(stepOf("git pull", 0, "Already up to date.")).toMatchObject({ lane: "other", files: [] });
  expect(stepOf("git pull", 0, "Fast-forward\n a.ts | 2 +-")).toMatchObject({ lane: "change", files: [{ path: "." }] });
});

test("a lint task that failed does not count the issues of its part that passed", () => {
  const { checks } = stepOf("mise run lint", 1, "0 issues.\ngo.mod is not tidy");
  expect(checks).toMatchObject([{ kind: "lint", result: "failed", counts: undefined }]);
});

test("a fixer that fixed nothing has only checked", () => {
  const laneFor = (output) => stepOf("biome check --write a.ts", 0, `Checked 1 file in 5ms. ${output}`).lane;
  expect([laneFor("No fixes applied."), laneFor("Fixed 1 file.")]).toEqual(["check", "change"]);
});

test("a job that goes on is pending, and the wait for it relays its result", () => {
  const started = toStep(1, { name: "exec_command", input: { cmd: "go test ./...", yield_time_ms: 1000 }, output: "" });
  const waited = toStep(2, { name: "write_stdin", input: { chars: "" }, output: "FAIL\tshop\t0.2s", ok: false });
  expect(started.checks).toMatchObject([{ result: "pending", relayed: false }]);
  expect(waited.checks).toMatchObject([{ kind: "test", result: "failed", relayed: true }]);
});

test("a Codex script that completes vouches for none of its commands", () => {
  const input = "const r = await tools.exec_command({ cmd: `pytest -q` }); text(r.output)";
  const resultFor = (output) => toStep(1, { name: "exec", input, output, ok: true }).checks[0].result;
  expect(["Script completed", "2 passed in 1s", "1 failed in 1s"].map(resultFor)).toEqual([
    "unknown",
    "passed",
    "failed",
  ]);
});

test("a call that was refused, or an edit that failed, touched no file", () => {
  const edit = { name: "Edit", input: { file_path: "a.ts", old_string: "a", new_string: "b" } };
  const filesWith = (status) => toStep(1, { ...edit, status }).files;
  expect([filesWith("refused"), filesWith("failed")]).toEqual([[], []]);
  expect(filesWith("ok")).toEqual([{ path: "a.ts", action: "edit", place: "project", before: "a", after: "b" }]);
});

test("whatever else it prints, a run whose summary counts a failure never passes", () => {
  const noise = fc.array(fc.constantFrom("PASS a.test.ts", "ok", "Done in 2s", "✓ adds", "BUILD SUCCESSFUL", ""));
  const line = fc.constantFrom(
    "npm test",
    "npm test | tail -50",
    "npm test; true",
    "npm test || echo ok",
    "./check.sh",
  );
  const property = fc.property(line, noise, noise, fc.nat(1), (command, before, after, code) => {
    const output = [...before, "Tests: 1 failed, 4 passed, 5 total", ...after].join("\n");
    expect(stepOf(command, code, output)).toMatchObject({ result: "failed", checks: [{ result: "failed" }] });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
