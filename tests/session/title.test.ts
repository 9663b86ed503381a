import { expect, test } from "vitest";
import { titleFrom } from "../../src/session/title.ts";

test.each([
  ["Fix the\n  login test ", "Fix the login test"],
  ["<system-instruction>\nName the branch.\n</system-instruction>\n\nAdd a flag", "Add a flag"],
  ["<system_instruction>a</system_instruction> <system-instruction>b</system-instruction>Go", "Go"],
  ["<system-instruction>Only orders</system-instruction>", undefined],
  ["Implement the following plan:\n\n# Split the parser\n\n## Context", "Split the parser"],
  ["Implement the following plan: be brief", "Implement the following plan: be brief"],
  ["<b>bold</b> is shown as text", "<b>bold</b> is shown as text"],
])("%j is titled %j", (prompt, title) => {
  expect(titleFrom(prompt)).toBe(title);
});
