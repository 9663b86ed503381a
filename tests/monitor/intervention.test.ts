import fc from "fast-check";
import { expect, test } from "vitest";
import { intervene } from "../../src/monitor/intervention.ts";
import { Monitor } from "../../src/monitor/monitor.ts";
import { failing, times } from "../support/agents.ts";

const monitor = new Monitor();
/** From healthy, through an incident, to escalate. */
const LOOP = times(20, () => structuredClone(monitor.observe(failing())));

const situations = fc.array(
  fc.record({
    moment: fc.constantFrom("prompt", "wake-up", "call", "result", "result", "turn-end", "other"),
    can: fc.record({ tell: fc.boolean(), warn: fc.boolean(), ask: fc.boolean(), stop: fc.boolean() }),
    agent: fc.constantFrom(undefined, undefined, "helper", "constructor"),
    latest: fc.constantFrom(...LOOP),
    hint: fc.constantFrom(undefined, "Start the database"),
    overrun: fc.constantFrom(undefined, undefined, { text: "it has cost $6", times: 1 }),
    review: fc.constant(() => "The claim is false"),
    notes: fc.constantFrom([], [{ id: "1", text: "Mind the alias" }]),
  }),
  { maxLength: 40 },
);

function holds(check, modes = ["watch", "nudge", "guard"]) {
  const property = fc.property(fc.constantFrom(...modes), situations, (mode, all) => {
    let before = {};
    for (const situation of all.map((one) => ({ ...one, mode }))) {
      const decision = intervene(before, situation);
      check({ before, situation, ...decision });
      before = decision.memory;
    }
  });
  fc.assert(property, { seed: 19, numRuns: 200 });
}

test("is pure, and its memory is plain JSON", () => {
  holds(({ before, situation, intervention, memory }) => {
    const saved = JSON.parse(JSON.stringify(before));
    expect(intervene(saved, situation)).toEqual({ intervention, memory });
    expect(saved).toEqual(before);
  });
});

test("asks only for what the agent can do at that moment", () => {
  holds(({ situation: { can }, intervention: { advice, note, sendBack, warn, stop } }) => {
    if (!can.tell) expect([...advice, note, sendBack].filter(Boolean)).toEqual([]);
    if (!can.warn) expect(warn).toBeUndefined();
    if (!can.stop) expect(stop).toBeUndefined();
  });
});

test("stops an agent only in guard mode, and in watch mode passes on nothing but notes", () => {
  holds(({ memory }) => expect(memory.stop).toBeUndefined(), ["nudge"]);
  holds(({ intervention: { note, log, ...rest } }) => expect(rest).toEqual({ advice: [] }), ["watch"]);
});

test("lifts a stop only at a person's prompt to the main agent, and only once the agent has met it", () => {
  const seen = new Set();
  holds(({ before, situation: { moment, agent }, memory }) => {
    if (!before.stop) return;
    const isLifted = before.stop.delivered && moment === "prompt" && agent === undefined;
    expect(memory.stop === undefined).toBe(isLifted);
    seen.add(isLifted);
  });
  expect(seen.size).toBe(2);
});
