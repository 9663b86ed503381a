import { expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { parseModel } from "../../src/health/parse-model.ts";
import { formatModel } from "../../src/training/train.ts";

test("the built-in model is a valid file, also with a byte-order mark and Windows line ends", () => {
  expect(parseModel(`\uFEFF${formatModel(DEFAULT_MODEL).replaceAll("\n", "\r\n")}`, "m.json")).toEqual(DEFAULT_MODEL);
});

test.each([
  ["reads models of versions 1 to 3", (model) => Object.assign(model, { version: 4 })],
  ["scorer.tone.features", (model) => model.scorer.tone.features.fill(2 ** 16)],
  ["hmm.prior: expected chances that add up to 1", (model) => model.hmm.prior.fill(0.5)],
  ["hmm.emission: expected 5 chances", (model) => model.levels.pop()],
  ["unstable", (model) => model.hawkes.excitation[0].fill(9)],
  ["expected the name of a signal", (model) => model.scorer.forest.trees[0].inputs.fill("typo")],
  ["scorer.units.rework.weights", (model) => model.scorer.units.rework.weights.pop()],
  ["a weight for each feature", (model) => model.scorer.recogniser.weights.pop()],
  ["discount", (model) => Object.assign(model, { discount: 1 })],
  ["highest first", (model) => model.calibration.peaks.reverse()],
])("refuses: %s", (message, damage) => {
  const model = structuredClone(DEFAULT_MODEL);
  damage(model);
  expect(() => parseModel(JSON.stringify(model), "m.json")).toThrow(message);
});

test.each(["", "{", "[]", "null"])("names the file when it holds %j", (text) => {
  expect(() => parseModel(text, "m.json")).toThrow("m.json is not a usable model");
});
