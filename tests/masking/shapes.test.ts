import { expect, test } from "vitest";
import { maskText } from "../../src/masking/masker.ts";
import { fill, SHAPES } from "./shapes.ts";

test.each(SHAPES)("%s", (shape) => {
  const { text, value } = fill(shape);
  if (shape.startsWith("=")) expect(maskText(text)).toBe(text);
  else for (const end of [value.slice(0, 5), value.slice(-5)]) expect(maskText(text)).not.toContain(end);
});
