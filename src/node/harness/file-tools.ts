import { lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isSecretFile } from "../../facts/secret-files.ts";
import { LONGEST_OUTPUT, type Tool } from "../../harness/agent.ts";
import { isInside, writeAtomic } from "../store/files.ts";
import { textTool } from "./text-tool.ts";

const LARGEST_FILE = 16 * 1024 * 1024;
/** Below the harness's own limit, so that a page is never cut in its middle. */
const PAGE_LENGTH = LONGEST_OUTPUT - 200;
const MOST_ENTRIES = 1000;
/** A private key can have any name. */
const PRIVATE_KEY = /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/;

/** Where a path leads once links are followed. A link to nowhere throws, since writing would follow it. */
function followLinks(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(followLinks(dirname(path)), basename(path));
}

function confine(root: string, path: string): string {
  const real = followLinks(resolve(root, path));
  const parts = relative(root, real).split(sep);
  if (!isInside(real, root)) throw new Error(`${path} is outside the working folder`);
  // Git runs its hooks and its configuration as programs, and its configuration can hold a token.
  if (parts.some((part) => part.toLowerCase() === ".git"))
    throw new Error(`${path} is inside .git, which is off limits`);
  return real;
}

/** Whether a path is named like a file of secrets, or leads to one. A folder such as the virtual environment `.env` is not. */
export function leadsToSecrets(path: string): boolean {
  return [path, followLinks(path)].some(isSecretFile) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
}

function confineFile(root: string, path: string): string {
  const real = confine(root, path);
  if (leadsToSecrets(resolve(root, path))) throw new Error(`${path} is a file of secrets, which is off limits`);
  return real;
}

function readFile(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("that is not a file");
  if (stats.size > LARGEST_FILE) throw new Error(`the file is over ${LARGEST_FILE / 1024 / 1024} MiB`);
  // Strict, so that an edit cannot save replacement characters over bytes that are not UTF-8.
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  if (PRIVATE_KEY.test(text)) throw new Error("that is a file of secrets, which is off limits");
  return text;
}

function writeFile(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // A new file gets the usual mode, and an existing one is replaced whole or not at all.
  writeFileSync(path, "", { flag: "a" });
  writeAtomic(path, content, { sync: false });
}

function replaceOnce(text: string, before: string, after: string): string {
  const [old, fresh] = [before, after].map((part) => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part));
  const pieces = text.split(old!);
  if (old === "" || pieces.length !== 2)
    throw new Error(`old_string must occur exactly once, and occurs ${old === "" ? 0 : pieces.length - 1} times`);
  return pieces.join(fresh);
}

/** Tools that list, read and write files in `folder` and nowhere else, and `think`. */
export function fileTools(folder: string): Tool[] {
  const root = realpathSync.native(folder);
  return [
    textTool("list_files", "List a folder. Folders end in a slash.", ["path?"], ({ path = "." }) => {
      const entries = readdirSync(confine(root, path), { withFileTypes: true });
      const names = entries.slice(0, MOST_ENTRIES).map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
      return [...names, ...(entries.length > MOST_ENTRIES ? [`and ${entries.length - MOST_ENTRIES} more`] : [])].join(
        "\n",
      );
    }),
    textTool("read_file", "Read a text file, from a character offset if given.", ["path", "offset?"], (input) => {
      const text = readFile(confineFile(root, input.path!));
      const end = (Number(input.offset) || 0) + PAGE_LENGTH;
      return text.slice(end - PAGE_LENGTH, end) + (text.length > end ? `\n[The file goes on at offset ${end}.]` : "");
    }),
    textTool("write_file", "Create a file, or replace the whole of one.", ["path", "content"], ({ path, content }) => {
      writeFile(confineFile(root, path!), content!);
      return `Wrote ${path}`;
    }),
    textTool("edit_file", "Replace text that occurs once in a file.", ["path", "old_string", "new_string"], (input) => {
      const path = confineFile(root, input.path!);
      writeFile(path, replaceOnce(readFile(path), input.old_string!, input.new_string!));
      return `Edited ${input.path}`;
    }),
    textTool("think", "Note a thought or a plan. It changes nothing.", ["thought"], () => "Noted."),
  ];
}
