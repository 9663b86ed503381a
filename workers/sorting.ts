/** Sorts the files that a person hands over into families, by looking at the start of each. */
import { isOutcomeTable } from "../src/runs/outcomes.ts";
import { findFamilies } from "../src/session/family.ts";
import { type Head, headOf } from "../src/session/head.ts";
import { findTraces } from "../src/trace/find-traces.ts";
import type { Source } from "../src/trace/source.ts";
import { wasFound } from "./found.ts";
import { holdForAnalysis, type Input, NOTHING, sourceOf } from "./inputs.ts";

/** What the start of a file says. */
export interface Peek {
  opening: Uint8Array;
  head: Head;
  /** A small trace that names no parent. The worker that peeked holds its bytes, and expects to open it next. */
  isHeld: boolean;
}

/** Reading a file this small costs less than the second trip to the browser's process that it would otherwise need. */
const SMALL_BYTES = 128 * 1024;
/** Of a larger file. Most say whose they are within this. */
const OPENING_BYTES = 16 * 1024;
/** Enough for `findTraces` to tell a zip or an empty file, and to read a note about a sub-agent. */
const TELLING_BYTES = 512;

/** The starts of many files in one read. If any cannot be read there are none, and whoever reads it meets the fault. */
async function readOpenings(blobs: readonly Blob[]): Promise<Uint8Array[]> {
  const parts = blobs.map((blob) => (blob.size <= SMALL_BYTES ? blob : blob.slice(0, OPENING_BYTES)));
  const all = new Blob(parts);
  const bytes = new Uint8Array(await all.arrayBuffer().catch(() => NOTHING));
  if (bytes.length !== all.size) return parts.map(() => NOTHING);
  let end = 0;
  return parts.map(({ size }) => {
    end += size;
    return bytes.subarray(end - size, end);
  });
}

function withOpening(input: Input, opening: Uint8Array = NOTHING): Source {
  const source = sourceOf(input);
  const read: Source["read"] = async (offset, length) =>
    offset < opening.length ? opening.subarray(offset, offset + length) : source.read(offset, length);
  return { ...source, read };
}

/** Looks at the starts of files. With `hold`, those that probably stand alone need not be read again. */
export async function peek(inputs: { name: string; blob: Blob }[], hold: boolean): Promise<Peek[]> {
  const openings = await readOpenings(inputs.map(({ blob }) => blob));
  return Promise.all(
    inputs.map(async (input, at) => {
      const opening = openings[at]!;
      const head = await headOf(withOpening(input, opening));
      // A document can be one part of a trace, as each of OpenHands' events is.
      const mayStandAlone = input.name.endsWith(".jsonl") && head.format !== undefined && head.parent === undefined;
      const isHeld = hold && mayStandAlone && opening.length === input.blob.size;
      if (isHeld) holdForAnalysis(input.name, opening);
      return { opening: opening.slice(0, TELLING_BYTES), head, isHeld };
    }),
  );
}

/**
 * Sorts files into families, each of which one worker opens: a session's file with those of its sub-agents.
 * `peeks` are those already taken, by name.
 */
export async function group(
  inputs: Input[],
  peeks = new Map<string, Peek>(),
  onTable?: (name: string, blob: Blob) => void,
): Promise<Input[][]> {
  const peekingSourceOf = (input: Input): Source => withOpening(input, peeks.get(input.name)?.opening);
  const traces = await findTraces(inputs, {
    sourceOf: peekingSourceOf,
    fileOf(name, blob): Input {
      // A file that is made up can take the name of one that was given.
      peeks.delete(name);
      return { name, blob };
    },
    unpacked: (name, blob) => isOutcomeTable(name, true) && onTable?.(name, blob),
    wasFound: ({ name }) => wasFound(name),
  });
  const families = await findFamilies(
    traces.map((input) => ({ ...peekingSourceOf(input), input })),
    async (source) => {
      const head = peeks.get(source.name)?.head;
      // The peek may have met a file that has since been copied, and knew of no note that names its folder.
      return head?.format !== undefined && source.cwd === undefined ? head : headOf(source);
    },
  );
  return families.map((family) => family.map(({ input, inherited }) => ({ ...input, inherited })));
}
