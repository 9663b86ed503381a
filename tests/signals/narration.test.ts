import { expect, test } from "vitest";
import { narrationTable, readNarration, SAID, toneFeatures } from "../../src/signals/narration.ts";
import { Sketch } from "../../src/signals/sketch.ts";
import { fitTone, narrationsOf } from "../../src/training/fit-tone.ts";

const read = (text, tone = { features: [], weights: [] }, sketch = new Sketch()) =>
  readNarration(text, narrationTable(tone), sketch);

test("the tone is the sum of the weights of words and pairs, and leaves a word's cue alone", () => {
  const [still, , , stillRed] = toneFeatures("still red");
  const tone = { features: [still, stillRed], weights: [-30, 120] };
  expect(read("It is STILL red.", tone)).toMatchObject({ tone: 0.9, cues: SAID.setback });
  expect(read("Red, still", tone)).toMatchObject({ tone: -0.3, cues: SAID.setback });
});

test("a long text is read at its two ends, however short its words", () => {
  const filler = "a ".repeat(5000);
  expect(read(`Hmm ${filler} try ${filler} works`).cues).toBe(SAID.puzzled | SAID.pleased);
});

test("words are stale when an earlier step said them", () => {
  const sketch = new Sketch();
  const say = (text) => {
    sketch.tick();
    return read(text, undefined, sketch).stale;
  };
  expect(["one two three one", "one two three", "four five one"].map(say)).toEqual([0, 3 / 5, 1 / 5]);
});

test("fitting learns the words that go with trouble in many sets, and not one set's own term", () => {
  const runs = Array.from({ length: 60 }, (_, at) => {
    const stuck = at % 2 === 0;
    const said = stuck ? `baffling ${at % 5 === 0 ? "zorblax" : ""}` : "onward";
    return {
      id: `${at}`,
      set: `${at % 5}`,
      episodes: stuck ? [{ kind: "stall", from: 1, evident: 1, to: 9, severity: "clear" }] : [],
      entries: Array.from({ length: 9 }, (_, step) => ({ type: "step", agent: 0, step: { number: step + 1, said } })),
    };
  });
  const tone = fitTone(runs.flatMap(narrationsOf));
  expect(read("baffling", tone).tone).toBeGreaterThan(0.5);
  expect(read("onward", tone).tone).toBeLessThan(-0.5);
  expect(read("zorblax", tone).tone).toBe(0);
});
