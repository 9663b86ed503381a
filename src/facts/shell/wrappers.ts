import { isKnownProgram } from "../programs/describe.ts";
import { ByName, skipOptions, type Valued } from "./arguments.ts";
import { baseNameOf, GLOBAL_OPTIONS } from "./names.ts";

export type Dialect = "posix" | "windows";

/** A program that runs the rest of its line. */
export interface Wrapper {
  names: string;
  /** It wraps `make test`. */
  example: string;
  valued?: Valued;
  /** Operands of its own before the command, such as a container's name. */
  operands?: number;
  /** The command starts after the first word that matches this. Without such a word, the row does not apply. */
  after?: RegExp;
  unless?: RegExp;
  /** The command is shell text, in this dialect. */
  script?: Dialect;
  /** It changes nothing about the command, and rules cannot name it. */
  plain?: true;
}

const DASHES = /^--$/;
const CONTAINER = `-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --platform
  --entrypoint --mount --index`;

export const WRAPPERS: readonly Wrapper[] = [
  { names: "sudo|doas", valued: "-u -g", plain: true, example: "sudo -u app make test" },
  { names: "env|cross-env", valued: "-u -C --unset", plain: true, example: "env -u DEBUG CI=1 make test" },
  { names: "command|builtin", unless: /^-[vV]$/, plain: true, example: "command make test" },
  { names: "time|nohup|exec|setsid|stdbuf|call", valued: "-f", plain: true, example: "stdbuf -oL make test" },
  { names: "caffeinate|unbuffer|chronic|winpty|noglob|corepack", plain: true, example: "caffeinate -i make test" },
  { names: "nice|ionice|watch", valued: "-n -c", plain: true, example: "nice -n 5 make test" },
  { names: "timeout|gtimeout", valued: "-s -k", operands: 1, plain: true, example: "timeout -k 5 60 make test" },
  { names: "xargs", valued: "-I -n -P -d -L", plain: true, example: "xargs -n 1 make test" },
  { names: "npx|bunx|pnpx", valued: "-p --package", plain: true, example: "npx --yes make test" },
  { names: "flock|taskset|retry|gosu|su-exec", valued: "-w", operands: 1, example: "flock build.lock make test" },
  { names: "xvfb-run|strace|valgrind|nyc|c8|wsl", valued: "-s -o -d -r", example: "xvfb-run -a make test" },
  { names: "rtk test|proxy|err|summary, rtk", example: "rtk test make test" },
  { names: "dotenv|dotenv-cli|env-cmd, dotenvx run", valued: "-e -f", example: "dotenvx run -f ci.conf -- make test" },
  {
    names: "uv|poetry|pipenv|pdm|hatch|rye|pixi|pipx|conda|mamba|micromamba|devbox run, uvx",
    // These are the project's own tasks, and no programs.
    unless: /^(?:tests?|cov|lint|fmt|format|check|typecheck|build)(?:[:_-]|$)/,
    valued: "--with --extra --group --python -p -n --name -e --from --package --env-file --directory --project",
    example: "uv run --with pytest make test",
  },
  {
    names: "npm exec|x, pnpm|yarn exec|dlx, bun x, bundle|composer|asdf|rbenv|pyenv|stack|opam exec, go tool",
    valued: "-p --package -w --workspace",
    example: "pnpm --filter web exec make test",
  },
  { names: "python|coverage", after: /^-m$/, unless: /\.py$|^-c?$/, example: "python3 -W error -m make test" },
  { names: "mise exec|x, aws-vault|chamber exec, kubectl exec", after: DASHES, example: "mise x node@22 -- make test" },
  { names: "op|doppler|infisical|railway run", valued: "-p -c --env", example: "op run --env-file=ci -- make test" },
  { names: "direnv|aws-vault exec, rustup run", operands: 1, example: "direnv exec . make test" },
  { names: "nix develop|shell", after: /^(?:-c|--command)$/, example: "nix develop -c make test" },
  {
    names: "docker exec|run, docker compose|container exec|run, docker-compose exec|run",
    valued: CONTAINER,
    operands: 1,
    example: "docker compose -f ci.yml exec -T -e CI=1 web make test",
  },
  {
    names: "bash|sh|zsh|dash|ksh|fish|su",
    after: /^-[a-z]*c$/,
    script: "posix",
    plain: true,
    example: "sh -c 'make test'",
  },
  { names: "eval", script: "posix", plain: true, example: "eval make test" },
  { names: "nix-shell, vagrant ssh", after: /^(?:--run|-c)$/, script: "posix", example: "nix-shell --run 'make test'" },
  {
    names: "ssh",
    valued: "-i -p -o -l -F -J -L -R",
    operands: 1,
    script: "posix",
    example: "ssh -p 22 ci 'make test'",
  },
  {
    names: "powershell",
    after: /^-c(?:ommand)?$/i,
    script: "windows",
    example: "pwsh -NoProfile -Command 'make test'",
  },
  { names: "cmd", after: /^\/{1,2}[ck]$/i, script: "windows", example: "cmd.exe /c make test" },
];

const TABLE = new ByName(WRAPPERS);
const ASSIGNMENT = /^\w+=/;

function commandStart(wrapper: Wrapper, words: readonly string[], end: number): number {
  const { after, unless, valued, plain, operands = 0 } = wrapper;
  if (after) {
    const at = words.findIndex((word, index) => index >= end && (after.test(word) || unless?.test(word)));
    return at >= 0 && after.test(words[at]!) ? at + 1 : words.length;
  }
  if (unless?.test(words[end] ?? "")) return words.length;
  let start = skipOptions(words, end, valued) + operands;
  // An option that the row does not know may have taken the next word, as in `--project shop -- make test`.
  const isValue =
    !plain && operands === 0 && /^--[\w-]+$/.test(words[start - 1]!) && !isKnownProgram(words[start] ?? "");
  if (isValue) start = Math.max(start, words.indexOf("--", start));
  while (words[start] === "--" || ASSIGNMENT.test(words[start] ?? "")) start++;
  return start;
}

/** The wrapper that a command starts with, and the words that it runs. */
export function unwrap(name: string, words: readonly string[]): { wrapper: Wrapper; inner: string[] } | undefined {
  if (!TABLE.has(name)) return undefined;
  const found = TABLE.find(name, words, GLOBAL_OPTIONS.get(name)?.valued, () => true);
  const inner = found ? words.slice(commandStart(found.row, words, found.end)) : [];
  if (!found || inner.length === 0) return undefined;
  if (!found.row.script) inner[0] = baseNameOf(inner[0]!);
  return { wrapper: found.row, inner };
}
