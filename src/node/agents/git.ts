import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { makeFolder, realPath } from "../store/files.ts";

/** Whether git ignores a file or could commit it; `outside` where there is no repository, or no git. */
export function gitStatus(file: string): "ignored" | "exposed" | "outside" {
  const real = realPath(file);
  const { status } = spawnSync("git", ["check-ignore", "--quiet", "--", basename(real)], { cwd: dirname(real) });
  return status === 0 ? "ignored" : status === 1 ? "exposed" : "outside";
}

/** Has this clone ignore a file that is wholly ours, by the last two parts of its path. No tracked file changes. */
export function excludeFromGit(file: string): void {
  if (gitStatus(file) !== "exposed") return;
  const cwd = dirname(file);
  const { stdout } = spawnSync("git", ["rev-parse", "--git-path", "info/exclude"], { cwd, encoding: "utf8" });
  const list = resolve(realPath(cwd), stdout.trim());
  makeFolder(dirname(list));
  appendFileSync(list, `\n**/${basename(cwd)}/${basename(file)}\n`);
}

/** On another machine these hooks would not be found, and the rules would then deny every call. */
export function warnOfCommit(file: string): string[] {
  return gitStatus(file) === "exposed" ? ["Do not commit these hooks: they name paths on this machine."] : [];
}
