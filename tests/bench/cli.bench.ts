import { CLI } from "../support/cli.ts";
import { generate, SHAPES } from "./generate.ts";
import { floor, node, race } from "./measure.ts";

export default async function ({ report, full }) {
  const inputs = [
    ["typical", 1],
    ...Object.keys(SHAPES).map((shape) => [shape, 100]),
    ...(full ? [["typical", 1000]] : []),
  ];
  for (const [shape, megabytes] of inputs) {
    const folder = generate(shape, megabytes);
    const times = await race({ floor: () => floor(folder), analyze: () => node(CLI, "analyze", folder, "--json") }, 3);
    const baseline = { name: "the floor", value: times.floor };
    report({ name: `analyze ${megabytes} MB, ${shape}`, value: times.analyze, unit: "ms", baseline, atMost: 2.2 });
  }
}
