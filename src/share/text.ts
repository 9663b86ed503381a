import { clip } from "../trace/clip.ts";
import { withoutColour } from "../trace/errors.ts";

export const LINE_LENGTH = 200;

export const count = (value: number): string => value.toLocaleString("en");

/** Control characters would act on a terminal, and those for direction would reorder what a reader sees. */
export function visible(text: string): string {
  return withoutColour(text)
    .replaceAll("\r\n", "\n")
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD");
}

export function oneLine(text: string): string {
  return visible(clip(text, LINE_LENGTH).replace(/\s+/g, " ")).trim();
}
