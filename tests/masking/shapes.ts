import { readFileSync } from "node:fs";

/**
 * A line of shapes.txt starts with `+` if its value must be masked, or `=` if the text must stay as it is.
 * `⏎` is a new line, `⇥` a tab, and `§` with a letter one of these values.
 */
export const VALUES = {
  r: "k3J9xQ2mZ7vB4nR8tW1yL5pD6sF0hG3a",
  h: "9f2c4e7a1b8d03f65c9e2a7b4d1f8c30",
  u: "6f1c2a0e-7b1d-4c55-9d0e-3a9b8c7d6e5f",
  b: "Vx72QEpZ13GY/DhDxVLNmg+mNJH10ZpR3oewGi4CqSw=",
  p: "Winter2024!",
  c: "sunflower77",
  w: "bluejayfish",
  s: "xK4mq#Zt2w7%Lp9vRd",
  S: "aBq4Z(tW27#kLp&9vRd",
};

export const SHAPES = readFileSync(new URL("shapes.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");

export function fill(shape: string, value: string = VALUES[/§(\w)/.exec(shape)?.[1]]) {
  const text = shape
    .slice(2)
    .replaceAll("⏎", "\n")
    .replaceAll("⇥", "\t")
    .replace(/§\w/, () => value);
  return { text, value };
}
