/** Finds the secrets that only their surroundings give away: a telling name beside them, or their position. */

import { secretsBesideNames } from "./beside.ts";
import { Cues } from "./cues.ts";
import type { Secret } from "./finding.ts";
import { mentionsAt, NAME_CUES } from "./names.ts";
import { POSITION_CUES, secretsByPosition } from "./positions.ts";

let cues: Cues | undefined;

/** Decides whether the name with this stem at this place is worth a look around it. */
export type NameFilter = (text: string, stem: string, start: number) => boolean;

/** One pass finds the cues of all names and positions. Only those that the text holds are looked into. */
export function secretsInContext(text: string, isWorthALook: NameFilter = () => true): Secret[] {
  const found = new Set<string>();
  const stems: number[] = [];
  cues ??= new Cues([...NAME_CUES, ...POSITION_CUES]);
  cues.scan(text, (cue, start) => {
    found.add(cue);
    if (NAME_CUES.has(cue) && isWorthALook(text, cue, start)) stems.push(start);
  });
  return [...secretsByPosition(text, found), ...secretsBesideNames(text, mentionsAt(text, stems))];
}
