import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { append, fine, prompt, times } from "../support/agents.ts";
import { scratch, start } from "../support/cli.ts";
import { generate } from "./generate.ts";
import { median, time } from "./measure.ts";

const APPENDS = 30;

/** Takes every batch and keeps nothing, so that only the forwarder is timed. */
async function sink() {
  const arrivals = new EventEmitter();
  const server = createServer(async (request, response) => {
    const { to } = JSON.parse(gunzipSync(await buffer(request)).toString());
    response.end(JSON.stringify({ positions: [], position: to }));
    if (to?.stamp) arrivals.emit("whole");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}`, arrival: () => once(arrivals, "whole") };
}

/** Milliseconds until a session of so many steps has been sent, and then until one more step has. */
async function forwarding(steps) {
  const [{ server, url, arrival }, home] = [await sink(), scratch()];
  const file = join(home, "run.jsonl");
  append(file, [prompt("Tidy the modules"), ...times(steps, fine)]);
  const child = start(["forward", url, file], { home });
  const whole = await time(arrival);
  const delays = [];
  for (let n = 1; n <= APPENDS; n++) {
    append(file, [fine(steps + n)]);
    delays.push(await time(arrival));
  }
  child.kill();
  await once(child, "close");
  server.close();
  rmSync(home, { recursive: true });
  return { whole, step: median(delays) };
}

/** Milliseconds a file, when so many small sessions are sent for the first time. */
async function firstSync(files) {
  const [{ server, url }, home] = [await sink(), scratch()];
  const folder = generate("sessions", files / 200, files);
  const whole = await time(() => once(start(["forward", url, folder, "--once"], { home }), "close"));
  server.close();
  rmSync(home, { recursive: true });
  return whole / files;
}

export default async function ({ report }) {
  const [short, long] = [await forwarding(100), await forwarding(50_000)];
  report({ name: "forward, a session of 50,000 steps", value: long.whole, unit: "ms" });
  report({
    name: "forward, one more step of it",
    value: long.step,
    unit: "ms",
    baseline: { name: "one after 100 steps", value: short.step },
    atMost: 1.5,
  });
  const baseline = { name: "one of 1,000", value: await firstSync(1000) };
  report({
    name: "forward, one of 8,000 small sessions",
    value: await firstSync(8000),
    unit: "ms",
    baseline,
    atMost: 1,
  });
}
