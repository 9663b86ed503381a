/** `npx tsx tests/runs/outages/figures.ts FIRST_SEED SEEDS [SHAPE]` prints the figures of the manual, for shapes that match. */
import { OUTAGES, SHAPES, simulate, withOutage } from "./simulation.ts";

const [first = 90_000, length = 150, wanted = ""] = process.argv.slice(2);
const seeds = Array.from({ length: Number(length) }, (_, at) => Number(first) + at);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function figuresOf(outage, shape) {
  const runs = seeds.map((seed) => ({ ...withOutage(seed, outage, shape), watch: undefined }));
  const isPrompt = ({ raised }) => raised.length === 1 && raised[0] > 0 && raised[0] <= 20;
  const rare = runs.filter(({ background }) => background < 0.3);
  return {
    one: runs.filter(({ raised }) => raised.length === 1).length,
    more: runs.filter(({ raised }) => raised.length > 1).length,
    "one within 20": runs.filter(isPrompt).length,
    "if usually under 30%": `${rare.filter(isPrompt).length} of ${rare.length}`,
    median: median(runs.flatMap(({ raised }) => raised.slice(0, 1))),
    cleared: runs.filter(({ cleared }) => cleared[0] > 0).length,
    "median to clear": median(runs.flatMap(({ cleared }) => cleared.slice(0, 1))),
  };
}

for (const [name, shape] of Object.entries(SHAPES).filter(([name]) => new RegExp(wanted).test(name))) {
  const weeks = seeds.map((seed) => ({ ...simulate(seed, { shape }), watch: undefined }));
  const sessions = weeks.reduce((sum, week) => sum + week.sessions, 0);
  const alerting = weeks.filter(({ raised }) => raised.length > 0).length;
  console.log(`${name}: ${alerting} of ${length} healthy weeks alert (${sessions} sessions)`);
  const outages = Object.entries(OUTAGES).filter(
    ([, { share, canary }]) => name === "mixed" || (share === 1 && !canary),
  );
  console.table(Object.fromEntries(outages.map(([name, outage]) => [name, figuresOf(outage, shape)])));
}
