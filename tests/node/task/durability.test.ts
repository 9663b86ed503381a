import { once } from "node:events";
import { existsSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { driftwatch, start } from "../../support/cli.ts";
import { PASS, started, write } from "../../support/task.ts";

test("50 concurrent commands lose no update and repeat none", async () => {
  const members = Array.from({ length: 10 }, (_, index) => `m${index}`);
  const it = await started(members.join("+"), { fuel: 20 });
  await it.decide();
  for (const node of members)
    write(it.at(`dataflow/observations/${node}-0.json`), { ...PASS, profile_updates: { [node]: 1 } });
  const commands = members.flatMap((node) => {
    const observe = ["observe", "--node", node, "--attempt", "0"];
    return [observe, observe, ["fuel", "--add", "1"], ["fuel", "--add", "2"], ["decide"]];
  });
  const results = await Promise.all(commands.map((args) => driftwatch(["task", ...args], { home: process.env.HOME })));
  expect(results.map(({ code }) => code)).toEqual(Array(50).fill(0));
  expect(it.json("state.json")).toMatchObject({ step: 10, fuel_remaining: 20 - 10 + 30 });
  expect(Object.keys(it.json("profile.json")).sort()).toEqual(members);
  const count = (action) => it.events().filter((event) => event.action === action).length;
  expect([count("observe"), count("fuel_add")]).toEqual([10, 20]);
  expect(await it.decide()).toBe("DISPATCH:verify:0");
}, 180_000);

test("a task carries on after kill -9 at any moment", async () => {
  const nodes = Array.from({ length: 10 }, (_, index) => `n${index}`);
  const it = await started(nodes.join(" "));
  let kills = 0;
  let halfMade = 0;

  // Most of a command's life is Node starting, so the moment is picked among the changes that it makes on disk.
  async function killed(...args) {
    const child = start(["task", ...args], { home: process.env.HOME });
    let left = 1 + ((kills++ * 7) % 18);
    const watchers = ["", "ctrlflow", "trace"].map((folder) =>
      watch(it.at(folder), () => --left === 0 && child.kill("SIGKILL")),
    );
    await once(child, "close");
    for (const watcher of watchers) watcher.close();
    if (existsSync(it.at("ctrlflow/journal.json"))) halfMade++;
  }

  for (const node of [...nodes, "verify"]) {
    await killed("decide");
    expect(await it.decide()).toBe(`DISPATCH:${node}:0`);
    write(it.at(`dataflow/observations/${node}-0.json`), PASS);
    await killed("observe", "--node", node, "--attempt", "0");
    expect((await it.run("observe", "--node", node, "--attempt", 0)).code).toBe(0);
  }
  await killed("decide");
  expect(await it.decide()).toBe("DONE");
  expect(halfMade).toBeGreaterThan(0);
  expect(it.json("state.json")).toMatchObject({ step: 11, fuel_remaining: 19 });
  expect(
    it
      .events()
      .map(({ action }) => action)
      .join(" "),
  ).toBe(`init compile_plan ${"dispatch observe ".repeat(11)}done`);
}, 180_000);
