import { expect, test } from "vitest";
import { spansOf, withoutMarks } from "../../app/session/steps/markdown.ts";

const drawn = (text) =>
  spansOf(text)
    .map(({ text, kind }) => (kind === "plain" ? text : `<${kind}>${text}</>`))
    .join("");

test("headings, bold and code lose their marks", () => {
  expect(drawn("## Done\n- **Scope**: run `npm test`")).toBe(
    "<strong>Done</>\n- <strong>Scope</>: run <code>npm test</>",
  );
  expect(withoutMarks("## Done - **Scope**: run `npm test` ### Next **cut sh")).toBe(
    "Done - Scope: run npm test Next cut sh",
  );
});

test.each(["find src/**/*.ts and **/*.js", "2**8 or x ** y ** z", "see #12 and C# ![a](http://b)"])(
  "%s is no Markdown emphasis",
  (text) => {
    expect(drawn(text)).toBe(text);
    expect(withoutMarks(text)).toBe(text);
  },
);

test.each(["```sh\n# a comment\n`date`\n```", "```\n# never closed\n**x**"])(
  "a fenced block stays as it is",
  (text) => {
    expect(drawn(text)).toBe(text);
  },
);
