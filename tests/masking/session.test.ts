import { expect, test } from "vitest";
import { toStep } from "../../src/facts/step.ts";
import { Transcript } from "../../src/review/transcript.ts";
import { digestOfOpen } from "../../src/session/digest-of.ts";
import { maskerFor } from "../../src/session/masker-for.ts";
import { handover } from "../../src/session/queries/explain.ts";
import { transcriptOf } from "../../src/session/session-review.ts";
import { exported, jsonl, opened } from "../share/support.ts";

const SECRET = "k3J9xQ2mZ7vB4nR8tW1yL5pD6sF0hG3a";
const shown = { type: "tool", name: "bash", input: { command: "./setup.sh" }, output: `API Key: ${SECRET}`, ok: true };

test("wherever a label cuts a secret that the session showed, none of it leaves", async () => {
  for (let padding = 20; padding < 200; padding += 9) {
    const command = `./open.sh ${"x".repeat(padding)} ${SECRET}`;
    const failing = { type: "tool", name: "bash", input: { command }, output: `Error: ${command}`, ok: false };
    const session = await opened(jsonl([{ type: "user", text: command }, shown, ...Array(12).fill(failing)]));
    const texts = [
      (await maskerFor(session)).clipped(handover(session, 0)),
      await transcriptOf(session),
      JSON.stringify(await digestOfOpen(session)),
      ...(await Promise.all(["md", "html", "jsonl"].map((format) => exported(session, { format })))),
    ];
    for (const text of texts) {
      expect(text).toContain("open.sh");
      expect(text).not.toContain(SECRET.slice(0, 4));
    }
  }
});

test("a transcript that is written as the run goes masks a prompt with what a later step shows", () => {
  const transcript = new Transcript();
  transcript.prompt("Get in with swordfish");
  transcript.step(toStep(1, { name: "unlock", input: { passphrase: "swordfish" }, output: "" }));
  expect(transcript.text).toMatch(/Get in with \[masked/);
  expect(transcript.text).not.toContain("swordfish");
});
