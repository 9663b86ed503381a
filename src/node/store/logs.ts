/** The names of the store's logs, and their records. */

import { hash } from "node:crypto";
import { isObject, type Json, tryParse } from "../../trace/json.ts";
import type { StoreReader, StoreWriter } from "./store.ts";

/** Tells a log's name from a file's path. */
export const LOGS = "store:";

export const REVIEW_LOGS = `${LOGS}reviews/`;
export const HOOK_LOGS = `${LOGS}hooks/`;

export const isLog = (name: string): boolean => name.startsWith(LOGS);
export const isHookLog = (name: string): boolean => name.startsWith(HOOK_LOGS) && name.endsWith(".hooks.jsonl");

/** The kind of the documents that name the hook logs which have been masked, each with its size then. */
export const MASKED = "masked";

const FOLDERS = { trace: "pushed", otlp: "pushed", hooks: "hooks", notes: "hooks" };

/** A session's log. An id is any text, so the name takes only its safe characters, and a hash keeps ids apart. */
export function logName(kind: keyof typeof FOLDERS, session: string, folder = FOLDERS[kind]): string {
  const mark = hash("sha256", session).slice(0, 16);
  return `${LOGS}${folder}/${session.replace(/[^\w-]/g, "_").slice(0, 48)}-${mark}.${kind}.jsonl`;
}

/** A log's id in addresses. That of a file is hexadecimal, so the two never meet. */
export const logAddress = (id: number): string => `log${id}`;
export const logAt = (address: string): number | undefined =>
  /^log\d{1,15}$/.test(address) ? Number(address.slice(3)) : undefined;

/** The outbox remembers an alert beyond its session, so it knows it by a hash that quotes no path. */
export function alertKey(id: string): string {
  return hash("sha256", id).slice(0, 32);
}

export function asLines(records: readonly unknown[]): Uint8Array {
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

/** Appends a JSON line for each record. A log that is new begins with `header`. */
export async function appendRecords(
  writer: StoreWriter,
  log: string,
  records: readonly unknown[],
  header?: Json,
): Promise<void> {
  await writer.append(log, asLines(records), Date.now(), header && asLines([header]));
}

/** A whole log, or nothing if there is none. */
export async function bytesOf(store: StoreReader, log: string): Promise<Uint8Array> {
  const state = await store.log(log);
  return state ? store.readLog(state.id, 0, state.size) : new Uint8Array(0);
}

export async function recordsOf(store: StoreReader, log: string): Promise<Json[]> {
  return new TextDecoder()
    .decode(await bytesOf(store, log))
    .split("\n")
    .map(tryParse)
    .filter(isObject);
}
