import { familyGrew } from "../engine/families.ts";
import { fetchSample } from "../files/sample.ts";
import { reportProblems } from "../stores/activity.ts";
import { messageOf } from "../ui/index.ts";
import { closeLocal, openLocal } from "./local.ts";

/** Each sample, with the milliseconds between its lines: different paces make them look like separate agents. */
const SAMPLES = { loop: 230, cascade: 410, recovery: 520, healthy: 790 };

/** The title and the prompt. */
const OPENING_LINES = 2;

const nameOf = (sample: string): string => `replay/${sample}.jsonl`;

let playing = new AbortController();

async function play(sample: string, pace: number, signal: AbortSignal): Promise<void> {
  const { blob } = await fetchSample(sample);
  const lines = (await blob.text()).split(/(?<=\n)/);
  const name = nameOf(sample);
  for (let count = OPENING_LINES; count <= lines.length && !signal.aborted; count++) {
    // A sample is small, so it is simply analysed again with each line.
    const inputs = [{ name, blob: new Blob(lines.slice(0, count)) }];
    await (count === OPENING_LINES ? openLocal(name, inputs, "replay", Date.now) : familyGrew(name, inputs));
    await new Promise((wake) => setTimeout(wake, pace));
  }
}

/** Plays the samples onto the wall, line by line, through the same engine as a live session. */
export function startReplay(): void {
  stopReplay();
  playing = new AbortController();
  for (const [sample, pace] of Object.entries(SAMPLES)) {
    play(sample, pace, playing.signal).catch((error) => {
      reportProblems([{ file: nameOf(sample), message: messageOf(error) }]);
    });
  }
}

export function stopReplay(): void {
  playing.abort();
  for (const sample of Object.keys(SAMPLES)) closeLocal(nameOf(sample));
}
