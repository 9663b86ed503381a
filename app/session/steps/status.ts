import { Ban, Check, CircleDashed, CircleHelp, type LucideIcon, X } from "lucide-react";
import type { Status } from "../../../src/trace/events.ts";
import type { Tone } from "../../ui/index.ts";

export const STATUS_SIGNS: Record<Status, { word: string; tone: Tone; icon: LucideIcon }> = {
  ok: { word: "OK", tone: "good", icon: Check },
  failed: { word: "Failed", tone: "bad", icon: X },
  refused: { word: "Refused", tone: "warn", icon: Ban },
  pending: { word: "No result yet", tone: "info", icon: CircleDashed },
  unknown: { word: "Result unknown", tone: "neutral", icon: CircleHelp },
};

/** Paths below the session's folder, without it. */
export function relativeTo(cwd: string | undefined, text: string): string {
  return cwd && cwd.length > 1 ? text.replaceAll(`${cwd}/`, "").replaceAll(`${cwd}\\`, "") : text;
}
