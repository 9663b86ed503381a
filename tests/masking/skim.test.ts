import { expect, test } from "vitest";
import { Cues } from "../../src/masking/cues.ts";
import { Masker } from "../../src/masking/masker.ts";
import { fill, SHAPES, VALUES } from "./shapes.ts";

const FILLER = "  const total = sum(prices);\n".repeat(30);
const SETTINGS = {
  alone: (text: string) => text,
  "amid code": (text: string) => `${FILLER}${text}\n${FILLER}`,
  "inside JSON": (text: string) => JSON.stringify({ stdout: text }),
};

test.each(Object.entries(SETTINGS))(
  "the store hides whatever the full search learns from a text %s",
  (_, place) => {
    const leaks: string[] = [];
    let learned = 0;
    for (const shape of SHAPES.filter((each) => each.includes("§"))) {
      for (const value of Object.values(VALUES)) {
        const text = place(fill(shape, value).text);
        const [full, fast] = [new Masker(), new Masker()];
        full.learn(text);
        if (full.text(`./open ${value}`).includes(value)) continue;
        learned++;
        fast.skim(text);
        if (fast.again(fast.text(`./open ${value}`)).includes(value)) leaks.push(fill(shape, value).text);
      }
    }
    expect(learned).toBeGreaterThan(SHAPES.length);
    expect(leaks).toEqual([]);
  },
  60_000,
);

test("cues of any length are found in either case, overlapping and at both ends of a text", () => {
  const cues = ["@", "-p", "-p ", "pw", "pwd", "pass", "password", "hasło", "пароль", "密码"];
  const text = "PWD -P a@b Password HASŁO ПАРОЛЬ 密码 pw";
  const found: string[] = [];
  new Cues(cues).scan(text, (cue, start) => found.push(`${start} ${cue}`));
  const expected = [...text].flatMap((_, start) =>
    cues.filter((cue) => text.toLowerCase().startsWith(cue, start)).map((cue) => `${start} ${cue}`),
  );
  expect(found).toEqual(expected);
});
