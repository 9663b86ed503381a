import type { Verdict } from "../../session/verdict.ts";

/** A session as History lists it. A problem names its sessions by their places in the report's list. */
export interface SessionRow {
  key: string;
  id: string;
  title: string | undefined;
  project: string;
  model: string;
  startedAt: number | undefined;
  steps: number;
  cost: number | null;
  /** The mean price of its tokens, by which a stretch of it is priced. */
  tokenPrice: number | undefined;
  verdict: Pick<Verdict, "word" | "tone">;
}

export const NO_PROJECT = "(no project)";
export const NO_MODEL = "(not stated)";

const twoDigits = (number: number): string => String(number).padStart(2, "0");

/** 2026-03-14, in local time. */
export function dayOf(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The Monday that starts its week. */
export function weekOf(time: number): string {
  const date = new Date(time);
  return dayOf(date.setDate(date.getDate() - ((date.getDay() + 6) % 7)));
}
