import { dayOf } from "../../../runs/history/session-row.ts";
import { projectOf } from "../../../session/project.ts";
import type { SessionSummary } from "../../../session/session.ts";
import { clip } from "../../../trace/clip.ts";

const TITLE_LENGTH = 60;

/** A session's file, with its id unless the file's name holds that. */
export const placeOf = ({ file, id }: SessionSummary): string => (file.includes(id) ? file : `${file} (${id})`);

/** A stored session in a list: the day of `time`, its project, its id and its title. */
export function datedLine(session: SessionSummary, time: number | undefined): string {
  const { id, title = "" } = session;
  return [time && dayOf(time), projectOf(session), id, clip(title, TITLE_LENGTH)].filter(Boolean).join("  ");
}
