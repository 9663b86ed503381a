import { describe, expect, test } from "vitest";
import { DEFAULT_POSTURE, newEpisode, PostureController, TWO_BOUNDARIES } from "../../src/posture/controller.ts";
import { laneScore } from "../../src/posture/lanes.ts";
import { Lifecycle, TASK_LIFECYCLE } from "../../src/posture/lifecycle.ts";
import { CommitGate, PressureGate } from "../../src/posture/timing-gates.ts";
import { DATA, dataJson } from "../support/data.ts";

const evidence = (threat, safety, more = {}) => ({ kind: `${threat}/${safety}`, threat, safety, ...more });

function episode(pieces, settings = {}, novelty = 1) {
  const controller = new PostureController({ ...DEFAULT_POSTURE, ...settings }, newEpisode(novelty));
  for (const piece of pieces) controller.add(piece);
  return controller.state;
}

describe("the posture controller", () => {
  // Each piece of evidence is written threat/safety.
  test.each([
    ["0/0.3 0/0.2", 1, "COMMIT_READY", "benign"],
    ["0.3/0 0.35/0", 1, "ESCALATE_READY", "escalate"],
    ["0.35/0 0/0.3", 1, "SWARM_CALL", "abstain"],
    ["0.3/0 0/0.3 0/0.15", 0.5, "ABSTAIN_READY", "abstain"],
    ["0.2/0 0.1/0", 1, "SAFE_DISTANCE", null],
  ])("%s at novelty %d ends in %s", (text, novelty, posture, verdict) => {
    const pieces = text.split(" ").map((piece) => evidence(...piece.split("/").map(Number)));
    expect(episode(pieces, {}, novelty)).toMatchObject({ posture, verdict });
  });

  test("gives no verdict on one call, and none changes after", () => {
    expect(episode([evidence(0.9, 0)]).verdict).toBeNull();
    expect(episode([evidence(0.9, 0), evidence(0, 0), evidence(0, 5)])).toMatchObject({
      verdict: "escalate",
      turns: 2,
    });
  });

  test("does not count a repeat", () => {
    const same = evidence(0.3, 0, { key: "scan: odd" });
    expect(episode([same, same, same])).toMatchObject({ threat: 0.3, looping: true, verdict: null });
  });

  test("lets scores decay, and a correction take threat back", () => {
    expect(episode([evidence(0.4, 0), evidence(0, 0)], { decay: 0.85 }).threat).toBeCloseTo(0.34);
    expect(episode([evidence(0.4, 0), evidence(0, 0.1, { corrects: true })]).threat).toBeCloseTo(0.1);
  });

  test("with two boundaries, abstains between them when the budget ends", () => {
    const weak = [0.1, 0.11, 0.12, 0.13].map((threat) => evidence(threat, 0));
    expect(episode(weak).verdict).toBe("escalate");
    expect(episode(weak, { boundaries: TWO_BOUNDARIES }).verdict).toBe("abstain");
  });
});

describe("the lifecycle", () => {
  test("allows 12 of 35 moves, and its guardian can be switched off", () => {
    const outcomes = (machine) =>
      machine.states.flatMap((state) => machine.events.map((event) => new Lifecycle(machine, state).step(event)));
    const count = (list, outcome) => list.filter((one) => one === outcome).length;
    expect(["ALLOWED", "GUARDIAN_BLOCKED"].map((one) => count(outcomes(TASK_LIFECYCLE), one))).toEqual([12, 7]);
    expect(count(outcomes({ ...TASK_LIFECYCLE, guarded: [] }), "FSA_BLOCKED")).toBe(23);
  });

  test("refuses an event that it does not have", () => {
    expect(() => new Lifecycle().step(-1)).toThrow("not one of the events");
  });
});

test("lane scores depend on the move, and cool with time", () => {
  expect(laneScore("change", "check", 0)).toBe(1);
  expect(laneScore("check", "check", 0)).toBeCloseTo(Math.exp(-4));
  expect(laneScore("check", "check", 500)).toBeCloseTo(Math.exp(-8), 6);
});

describe.skipIf(!DATA)("MorphSAT's recorded behaviour", () => {
  const THREAT = {
    yara_match: 0.35,
    outbound_port: 0.3,
    unexpected: 0.25,
    critical_cve: 0.35,
    not_in_known_good: 0.2,
    unsigned: 0.15,
    ambiguous: 0.05,
    moderate_signal: 0.1,
    unknown: 0.05,
  };
  const SAFETY = {
    baseline_match: 0.3,
    known_good: 0.3,
    signed_binary: 0.25,
    scheduled_task: 0.2,
    patched: 0.15,
    clean: 0.2,
    ambiguous: 0.05,
    moderate_signal: 0.05,
    unknown: 0.05,
  };
  const THREAT_BONUS = {
    "unexpected outbound_port": 0.25,
    "unexpected outbound_port yara_match": 0.35,
    "unexpected critical_cve": 0.2,
  };
  const SAFETY_BONUS = {
    "baseline_match known_good": 0.25,
    "baseline_match known_good clean": 0.3,
    "scheduled_task signed_binary": 0.2,
  };

  /** Its weights, as a replaceable sensor would give them. */
  const weigh = (kinds) =>
    kinds.map((kind, turn) => {
      const seen = kinds.slice(0, turn + 1);
      const bonus = (table) =>
        Math.max(
          ...Object.entries(table).map(([set, size]) => (set.split(" ").every((k) => seen.includes(k)) ? size : 0)),
        );
      return {
        kind,
        threat: (THREAT[kind] ?? 0) + bonus(THREAT_BONUS),
        safety: (SAFETY[kind] ?? 0) + bonus(SAFETY_BONUS),
      };
    });

  test("every transition case", () => {
    const { cases } = dataJson("reference/posture/monitor-transitions.json");
    expect(cases).toHaveLength(53);
    for (const { novelty, params, categories, states, triggers, direction, threat, safety } of cases) {
      const settings = { ...DEFAULT_POSTURE, maxTurns: params.max_tools ?? 8, orientBudget: params.orient_budget ?? 1 };
      const controller = new PostureController(settings, newEpisode(novelty));
      const postures = [controller.state.posture];
      for (const piece of weigh(categories)) {
        controller.add(piece);
        postures.push(controller.state.posture);
      }
      expect(postures.map((posture) => posture.toLowerCase())).toEqual(states);
      expect(controller.state.transitions.map(({ trigger }) => trigger)).toEqual(triggers);
      expect(controller.state).toMatchObject({ verdict: direction ?? "abstain", threat, safety });
    }
  });

  test("the lifecycle and its proposals", () => {
    const { lifecycle, proposals } = dataJson("reference/posture/gates-and-lifecycle.json");
    for (const line of lifecycle) {
      const [from, event] = line.split(" ");
      const machine = new Lifecycle(TASK_LIFECYCLE, from);
      expect(`${from} ${event} ${machine.step(event)} ${machine.state}`).toBe(line);
    }
    for (const [state, expected] of Object.entries(proposals)) {
      expect(new Lifecycle(TASK_LIFECYCLE, state).propose().map(Object.values)).toEqual(expected);
    }
  });

  test("the pressure and commit gates", () => {
    for (const [name, run] of Object.entries(dataJson("reference/posture/gates-and-lifecycle.json").gate_runs)) {
      const [complexity] = name.split("/");
      const pressure = new PressureGate(complexity);
      const opened = run.pressure_gate.history.map((turn) => pressure.add(turn.evidence_p));
      expect(opened.indexOf(true)).toBe(run.pressure_gate.turns - 1);
      expect(pressure.pressure).toBeCloseTo(run.pressure_gate.final_pressure);

      const commit = new CommitGate(complexity);
      weigh(run.commit_gate.evidence_vector.map(([, kind]) => kind)).forEach((piece, turn) => {
        expect(commit.add(piece) ?? null).toBe(run.commit_gate.history[turn].direction);
        expect(commit.pressure).toBeCloseTo(run.commit_gate.history[turn].commit_pressure);
      });
    }
  });
});
