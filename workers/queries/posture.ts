import type { Rules } from "../../src/rules/rules.ts";
import {
  type PostureBucket,
  type PostureHistory,
  postureHistory,
  postureSeries,
} from "../../src/session/queries/posture.ts";
import { type SeriesRange, stepOfAgent } from "../../src/session/queries/series.ts";
import { InputError } from "../../src/trace/input-error.ts";
import { textOfBlob } from "../../src/trace/text.ts";
import { currentSettings, sessionOf } from "../workspace.ts";

export function series(key: string, range: SeriesRange): PostureBucket[] {
  return postureSeries(sessionOf(key), range);
}

export function history(key: string, step: number, agent?: number): PostureHistory | undefined {
  const session = sessionOf(key);
  return step <= session.steps ? postureHistory(session, stepOfAgent(session, step, agent)) : undefined;
}

export async function receipt(key: string): Promise<string> {
  const { makeReceipt, receiptText } = await import("../../src/session/receipts.ts");
  return receiptText(await makeReceipt(sessionOf(key), currentSettings()));
}

export async function readRules(file: File): Promise<Rules> {
  const { LARGEST_RULES_FILE, parseRules } = await import("../../src/rules/parse-rules.ts");
  if (file.size > LARGEST_RULES_FILE) throw new InputError(`${file.name}: a rules file may be at most 1 MB`);
  return parseRules(await textOfBlob(file), file.name);
}
