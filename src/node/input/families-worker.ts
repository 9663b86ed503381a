/** The entry of a thread that `readFamilies` starts. It answers jobs in the order in which they came. */
import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { type FileNote, readHere } from "./families.ts";
import { fileSource } from "./sources.ts";

const jobs = on(parentPort!, "message") as AsyncIterable<[FileNote[][]]>;
parentPort!.postMessage("ready");
for await (const [families] of jobs) {
  const sources = families.map((notes) => notes.map((note) => ({ ...fileSource(note.name), ...note })));
  parentPort!.postMessage(await readHere(sources, workerData));
}
