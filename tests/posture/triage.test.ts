import { describe, expect, test } from "vitest";
import { asMemory, EMPTY_MEMORY, isTolerated, recall, recognise, remember, undo } from "../../src/posture/memory.ts";
import { senseText } from "../../src/posture/text-sensor.ts";
import { CommitGate } from "../../src/posture/timing-gates.ts";
import { Triage } from "../../src/posture/triage.ts";

function lean(result, remark) {
  const { threat, safety } = senseText({ tool: "scan", result, remark }, []);
  return ["safe", "neither", "threat"][Math.sign(threat - safety) + 1];
}

describe("the text sensor", () => {
  test.each([
    ["The host is unpatched", "threat"],
    ["Unscheduled restart", "threat"],
    ["Not a routine login", "threat"],
    ["NOT FOUND in known-good database", "threat"],
    ["The binary isn't signed", "threat"],
    ["No malware, but an unusual parent process", "threat"],
    ["No unexpected processes", "safe"],
    ["Malware: none", "safe"],
    ["A backdoor was not found", "safe"],
    ["Malware scan: clean", "safe"],
    ["pid 14444", "neither"],
  ])("reads %j as %s", (text, expected) => expect(lean(text)).toBe(expected));

  test("counts the model's remark a little, unless it hedges", () => {
    expect(lean("pid 1", "This is unauthorized")).toBe("threat");
    expect(lean("pid 1", "This might be unauthorized")).toBe("neither");
  });
});

describe("triage", () => {
  test("one answer seen again decides nothing, and a model's verdict cannot come early or overrule", () => {
    const triage = new Triage("New binary");
    triage.add({ tool: "hash", result: "On the allowlist" });
    expect(triage.settle("benign")).toBeUndefined();
    expect(triage.add({ tool: "hash", result: "On the allowlist" })).toBeUndefined();
    expect(triage.steering).toContain("not enough evidence");
    expect(triage.add({ tool: "ports", result: "No anomalies" })).toBe("benign");
    expect(triage.settle("escalate")).toBe("benign");
  });

  test("a remembered alert starts in NORMAL, however many others share its evidence", () => {
    const settle = (memory, alert) => {
      const triage = new Triage(alert, { memory });
      triage.add({ tool: "hash", result: "Trusted" });
      return triage.record(memory);
    };
    const alerts = ["Nightly backup started", "Kernel update applied", "Certificate renewed today"];
    const memory = alerts.reduce(settle, EMPTY_MEMORY);
    const { novelty, known } = recognise(memory, alerts[0]);
    expect([novelty, known]).toEqual([0, { store: "tolerance", exposures: 3, confidence: 1 }]);
    expect(new Triage(alerts[0], { memory }).episode.posture).toBe("NORMAL");
    expect(new Triage("Something else entirely", { memory }).episode.posture).toBe("ORIENTING");
    expect(new CommitGate("high", known).threshold).toBe(0.75);
  });
});

test("a first triage starts a memory, and a later one adds to the memory that it was given", () => {
  const settle = (memory) => {
    const triage = new Triage("Nightly backup started", { memory });
    triage.add({ tool: "hash", result: "Trusted" });
    return triage.record();
  };
  expect(settle(settle(undefined)).marks).toHaveLength(2);
});

describe("memory", () => {
  test("the latest judgement decides, and undoing it restores the one before", () => {
    const tolerated = remember(EMPTY_MEMORY, { pattern: "a", store: "tolerance", example: "" });
    const confirmed = remember(tolerated, { pattern: "a", store: "threat", example: "" });
    expect([isTolerated(tolerated, "a"), isTolerated(confirmed, "a")]).toEqual([true, false]);
    expect(undo(confirmed, "a")).toEqual(tolerated);
    expect(recall(undo(tolerated, "a"), "a")).toBeUndefined();
  });

  test("damage is reported", () => {
    expect(() => asMemory({ version: 1, marks: [{}] }, "m.json")).toThrow("m.json is not a Driftwatch memory");
  });
});
