// npm run bench [-- AREA… --full]: runs tests/bench/AREA.bench.ts, or all of them, against the built product.
// A benchmark's default export takes { report, full }, and calls
// report({ name, value, unit, baseline?: { name, value }, atMost?, atLeast? }).
// A target applies to the ratio when there is a baseline, and to the value otherwise.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { full: { type: "boolean" } }, allowPositionals: true });
const areas = readdirSync(new URL(".", import.meta.url)).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const unknown = positionals.filter((area) => !areas.includes(area));
if (unknown.length > 0) throw new Error(`No benchmark named ${unknown.join(", ")}. There are: ${areas.join(", ")}.`);

const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function report({ name, value, unit, baseline, atMost, atLeast }) {
  const judged = baseline ? value / baseline.value : value;
  const ratio = baseline ? `${figure(judged)}× ${baseline.name} (${figure(baseline.value)} ${unit})` : "";
  const met = judged <= (atMost ?? judged) && judged >= (atLeast ?? judged);
  const bound = atMost ?? atLeast;
  const target =
    bound === undefined ? "" : `${met ? "meets" : "MISSES"} ${atMost === undefined ? "≥" : "≤"} ${figure(bound)}`;
  console.log(`  ${name.padEnd(58)} ${`${figure(value)} ${unit}`.padEnd(16)} ${ratio.padEnd(36)} ${target}`.trimEnd());
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} × ${cpus()[0]?.model.trim()}`);
for (const area of positionals.length > 0 ? positionals : areas) {
  console.log(`\n${area}`);
  await (await import(`./${area}.bench.ts`)).default({ report, full: values.full === true });
}
