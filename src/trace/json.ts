/** Lenient views of parsed JSON. Readers meet any shape, and must never throw on one. */

export type Json = Record<string, unknown>;

const NO_FIELDS: Json = Object.freeze({});
const NO_ITEMS: readonly unknown[] = [];

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : NO_FIELDS;
}

export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Shell scripts and 64-bit encoders write numbers as text. */
const NUMERAL = /^-?\d{1,20}(?:\.\d+)?$/;

export function asNumber(value: unknown): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  return typeof value === "string" && NUMERAL.test(value) ? Number(value) : undefined;
}

/** A flag as any language writes it: true, 1 or "True". */
export function asBoolean(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  const word = typeof value === "string" ? value.toLowerCase() : value;
  if (word === "true" || word === 1 || word === "1") return true;
  return word === "false" || word === 0 || word === "0" ? false : undefined;
}

/** A string as it is, nothing as "", and anything else as JSON. */
export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  return value === undefined || value === null ? "" : JSON.stringify(value);
}

/** Milliseconds since 1970 from a date (UTC unless it names a zone) or from a count since 1970. */
export function asTime(value: unknown): number | undefined {
  if (typeof value === "string" && TO_THE_MILLISECOND.test(value)) return utcTime(value);
  const count = asNumber(value);
  if (count !== undefined) return epochTime(count);
  return typeof value === "string" ? dateTime(value.trim()) : undefined;
}

/** Seconds, milliseconds, microseconds or nanoseconds. Each bound is the year 5138 in one unit and 1973 in the next. */
function epochTime(count: number): number | undefined {
  if (count < 0 || count >= 1e20) return undefined;
  if (count < 1e11) return count * 1000;
  if (count < 1e14) return count;
  return count < 1e17 ? count / 1e3 : count / 1e6;
}

/** The year comes first, or the month has a name. `Date.parse` would guess at `01/03/2026`, and even at `step 1`. */
const UNAMBIGUOUS = /^\d{4}[-/]\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

function dateTime(written: string): number | undefined {
  if (!UNAMBIGUOUS.test(written)) return undefined;
  // ISO 8601 allows a comma before the fraction of a second, and Python's logging writes one.
  const text = written.replace(/(?<=:\d\d),(?=\d)/, ".");
  const zoned = !/:\d\d(\.\d+)?$/.test(text) || /[+-]\d\d:\d\d$/.test(text);
  return asNumber(Date.parse(zoned ? text : `${text}Z`));
}

const TO_THE_MILLISECOND = /^\d{4}-\d\d-\d\dT\d\d:[0-5]\d:[0-5]\d\.\d{3}Z$/;
let lastHour = { text: "none", time: Number.NaN };

/** Every line has a time, and `Date.parse` is slow, so it is asked once for each hour. */
function utcTime(text: string): number | undefined {
  if (!text.startsWith(lastHour.text)) {
    const hour = text.slice(0, 13);
    lastHour = { text: hour, time: Date.parse(`${hour}:00:00Z`) };
  }
  const digits = (at: number): number => 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 11 * 48;
  return asNumber(lastHour.time + 60_000 * digits(14) + 1000 * digits(17) + 10 * digits(20) + text.charCodeAt(22) - 48);
}

/** The value that `text` spells, or undefined if it is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
