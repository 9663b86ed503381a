import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as gates from "../../src/entries/gates.ts";
import * as posture from "../../src/entries/posture.ts";
import { documented } from "../harness/support.ts";

/** Runs an example of the library's page. A line that ends in a comment must give the JSON in that comment. */
async function runExample(heading, given = {}) {
  expect.assertions(1);
  const checked = documented("reference/library", heading).replace(/^(.*); \/\/ (.*)$/gm, "expect($1).toEqual($2);");
  const scope = { ...gates, ...posture, ...given, expect };
  await new (async () => {}).constructor(...Object.keys(scope), checked)(...Object.values(scope));
}

test("the triage example gives its verdict", () => runExample("Alert triage"));

test("the example of the gate gives its result", () => runExample("The release gate"));

test("the example of rules gives its result", () =>
  runExample("Rules", {
    text: readFileSync("examples/rules/test-before-push.yaml", "utf8"),
    push: () => "",
  }));
