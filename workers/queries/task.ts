import { type Background, type TaskView, taskView } from "../../src/driver/task-view.ts";
import { isObject } from "../../src/trace/json.ts";
import { sessionOf } from "../workspace.ts";

/** Reading a long plan's YAML takes a while, and scrubbing asks about the same files on every frame. */
let read: { text: string; background: Background & { problems: string[] } } | undefined;

/** The task as it stood after `step`. `files` are its workspace's companion files, if the trace needs them. */
export async function task(
  key: string,
  step: number,
  files?: Record<string, string>,
): Promise<TaskView & { problems: string[] }> {
  const text = JSON.stringify(files);
  if (files && text !== read?.text) {
    read = { text, background: (await import("../../src/driver/background.ts")).readBackground(files) };
  }
  const background = files && read?.background;
  const events = sessionOf(key).notes.flatMap(({ after, data }) => (after <= step && isObject(data) ? [data] : []));
  return { ...taskView(events, background), problems: background?.problems ?? [] };
}

/** Whether the trace began under Driftwatch, and so holds the goal, the plans and the profile itself. */
export function describesItself(key: string): boolean {
  return sessionOf(key).notes.some(({ data }) => isObject(data) && data.action === "init");
}
