import { spawnSync } from "node:child_process";
import { CLI, scratch } from "../support/cli.ts";
import { generate } from "./generate.ts";
import { floor, race } from "./measure.ts";

/** Exit 1 is a failed review, which is a result like any other here. */
function review(folder) {
  const options = { env: { HOME: scratch() }, stdio: ["ignore", "ignore", "pipe"] };
  const { status, stderr } = spawnSync(process.execPath, [CLI, "review", folder, "--json"], options);
  if (status !== 0 && status !== 1) throw new Error(`review exited with ${status}: ${stderr}`);
}

export default async function ({ report }) {
  for (const megabytes of [1, 100]) {
    const folder = generate("typical", megabytes);
    const times = await race({ floor: () => floor(folder), review: () => review(folder) }, 3);
    report({
      name: `review ${megabytes} MB`,
      value: times.review,
      unit: "ms",
      baseline: { name: "the floor", value: times.floor },
    });
  }
}
