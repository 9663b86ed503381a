/** `node tests/runs/outages/figures.ts FIRST_SEED SEEDS [THRESHOLD]` prints the figures of docs/method/accuracy.md. */
import { OUTAGES, simulate, withOutage } from "./simulation.ts";

const [first = 30_000, length = 150, threshold] = process.argv.slice(2).map(Number);
const seeds = Array.from({ length }, (_, at) => first + at);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const weeks = seeds.map((seed) => simulate(seed, { threshold }));
const sessions = weeks.reduce((sum, week) => sum + week.sessions, 0);
console.log(
  `${weeks.filter(({ raised }) => raised.length > 0).length} of ${length} healthy weeks alert (${sessions} sessions)`,
);
console.table(
  Object.entries(OUTAGES).map(([name, outage]) => {
    const runs = seeds.map((seed) => withOutage(seed, outage, threshold));
    const found = runs.filter(({ raised }) => raised.length > 0);
    return {
      name,
      "one alert": runs.filter(({ raised }) => raised.length === 1).length,
      more: runs.filter(({ raised }) => raised.length > 1).length,
      "within 20": found.filter(({ raised }) => raised[0] <= 20).length,
      "of those not in batches": `${found.filter(({ raised, batch }) => batch === 1 && raised[0] <= 20).length} of ${runs.filter(({ batch }) => batch === 1).length}`,
      median: median(found.map(({ raised }) => raised[0])),
      cleared: found.filter(({ cleared }) => cleared.length > 0 && cleared[0] > 0).length,
      "median to clear": median(found.flatMap(({ cleared }) => cleared.slice(0, 1))),
    };
  }),
);
