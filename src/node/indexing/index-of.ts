import { existsSync } from "node:fs";
import { InputError } from "../../trace/input-error.ts";
import { EXIT } from "../cli/exit.ts";
import { printable } from "../cli/terminal.ts";
import { databaseUrl, openStore } from "../store/open.ts";
import { Catalogue } from "./catalogue.ts";
import { harnessRoot, namedRoot, usualRoots } from "./folders.ts";
import { Follower } from "./follower.ts";
import { forgetExpired } from "./forgetting.ts";

const PROGRESS_MS = 200;
const CLEAR_LINE = "\r\x1b[K";

/** Brings a follower's files up to date, with progress on a terminal. */
export async function catchUp(follower: Follower): Promise<Catalogue> {
  const clear = process.stderr.isTTY ? CLEAR_LINE : "";
  follower.on("warning", (message) => console.error(`${clear}driftwatch: ${printable(message)}`));
  const show = (): void => {
    const { read, unread } = follower;
    if (clear) process.stderr.write(`${clear}Indexing: ${read} of ${read + unread} files`);
  };
  const timer = setInterval(show, PROGRESS_MS);
  await follower.load();
  await follower.scan();
  await follower.idle();
  await follower.save();
  await forgetExpired(follower.store).catch((error) => follower.failed(error));
  const catalogue = new Catalogue(follower);
  await catalogue.join().finally(() => clearInterval(timer));
  process.stderr.write(clear);
  if (follower.hasFailed) process.exitCode = EXIT.badInput;
  return catalogue;
}

/**
 * For a command: the sessions under some paths or, with none, those of the usual folders and all that were pushed.
 * What the store lacks of them is indexed first.
 *
 * @example const sessions = await (await openCatalogue([])).list({});
 */
export async function openCatalogue(paths: readonly string[]): Promise<Catalogue> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new InputError(`${printable(missing)}: no such file or directory`);
  // A shared database gets only what the user names.
  const isUsual = paths.length === 0 && databaseUrl() === undefined;
  const roots = isUsual ? [...usualRoots(), harnessRoot()] : paths.map(namedRoot);
  const catalogue = await catchUp(new Follower(await openStore(), { roots, logs: paths.length === 0 }));
  for (const { path } of roots) {
    const file = catalogue.follower.files.get(path);
    if (!file || (await catalogue.store.partIds(path)).size > 0) continue;
    const message = file.problem ?? file.checkpoint?.problem ?? "it holds no session";
    (await import("../cli/sessions.ts")).reportProblem({ file: path, message });
  }
  return catalogue;
}
