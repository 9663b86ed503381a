const LOOP_EVERY = 5000;
const LOOP_LENGTH = 12;

function step(number) {
  const time = 1_770_000_000_000 + number * 4000;
  const shared = { type: "tool", time, duration: 40 + (number % 900), tokens: 9000 + (number % 7000) };
  const inLoop = (number + LOOP_EVERY / 2) % LOOP_EVERY < LOOP_LENGTH;
  if (inLoop)
    return { ...shared, name: "bash", input: { command: "npm test" }, output: "Error: port in use", ok: false };
  // Fingerprints ignore digits, so distinct work needs distinct letters.
  const word = number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const path = `src/${word}.ts`;
  const call = [
    { name: "read", input: { file_path: path }, output: `export const ${word} = 1;` },
    { name: "edit", input: { file_path: path, old_string: "= 1", new_string: `= ${word}` }, output: `Updated ${path}` },
    { name: "bash", input: { command: `npx vitest run ${word}` }, output: `${word}: 3 passed` },
  ][number % 3];
  return { ...shared, ...call, ok: true };
}

/** A trace.jsonl of steady work, with a short loop at steps 2,500, 7,500 and so on. */
export function longTrace(steps) {
  return Array.from({ length: steps }, (_, index) => `${JSON.stringify(step(index + 1))}\n`).join("");
}
