import { expect, test } from "vitest";
import { titleFrom } from "../../src/session/title.ts";

test.each([
  ["Fix the\n  login test ", "Fix the login test"],
  ["<system-instruction>\nName the branch.\n</system-instruction>\n\nAdd a flag", "Add a flag"],
  ["<system_instruction>a</system_instruction> <system-instruction>b</system-instruction>Go", "Go"],
  ["<system-instruction>Only orders</system-instruction>", undefined],
  ["Implement the following plan:\n\n# Split the parser\n\n## Context", "Split the parser"],
  ["Implement the following plan: be brief", "Implement the following plan: be brief"],
  [
    "<pr_description>\nConsider the following PR description:\nSums are off\n</pr_description>\n\n<instructions>\nBe brief\n</instructions>",
    "Sums are off",
  ],
  [
    "<uploaded_files>\n/app\n</uploaded_files>\nHere is a repository.\n<issue_description>\nSums are off\n</issue_description>\nFix it.",
    "Sums are off",
  ],
  ["<workspace>\r\n/app\r\n</workspace>\r\n<today>Monday</today>\r\nAdd a flag", "Add a flag"],
  ["<request>Add a flag</request>\n<workspace>/app</workspace>", "Add a flag"],
  ['<scheduled-task name="nightly-audit" file="a.md">\nNobody is present.\n</scheduled-task>', "nightly-audit"],
  ["Please solve this issue: Sums are off", "Sums are off"],
  ["Why is <task>this</task> escaped?", "Why is <task>this</task> escaped?"],
  ["<b>bold</b> is shown as text", "<b>bold</b> is shown as text"],
])("%j is titled %j", (prompt, title) => {
  expect(titleFrom(prompt)).toBe(title);
});
