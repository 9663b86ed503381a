import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../trace/input-error.ts";
import { causeOf } from "../store/files.ts";

/** A command can work for minutes, so a file that it could not write is refused first. */
export function requireWritable(path: string): void {
  try {
    accessSync(existsSync(path) ? path : dirname(resolve(path)), constants.W_OK);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error("it is a folder");
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${causeOf(error)}. Name a file in a folder that exists.`);
  }
}
