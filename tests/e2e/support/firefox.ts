/** Playwright drives only a Firefox of its own making, so the one that people have is driven over WebDriver BiDi. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { scratch } from "../../support/cli.ts";
import { onPath } from "./browser.ts";

export const FIREFOX = onPath(["firefox-esr", "firefox"]);

/** Under remote control Firefox turns off updates and telemetry. With no name lookups, all else stays on loopback. */
const PREFERENCES = { "network.dns.disabled": true };

/** Opens `url` in a fresh profile. */
export async function openInFirefox(url) {
  const profile = scratch();
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const flags = ["--headless", "--profile", profile, "--remote-debugging-port", "0", "--window-size", "1280,900"];
  const child = spawn(FIREFOX, flags, {
    env: { PATH: process.env.PATH, HOME: scratch() },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const address = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => line.includes("ws://") && resolve(/ws:\S+/.exec(line)[0]));
    child.on("exit", () => reject(new Error("Firefox did not start")));
  });
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");

  const answers = [];
  const errors = [];
  socket.on("message", (data) => {
    const { id, result, message, params } = JSON.parse(data);
    if (params?.level === "error") errors.push(params.text);
    if (id) answers[id - 1](result ?? Promise.reject(new Error(message)));
  });
  const send = (method, params) =>
    new Promise((resolve) => socket.send(JSON.stringify({ id: answers.push(resolve), method, params })));

  await send("session.new", { capabilities: {} });
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.navigate", { context, url, wait: "complete" });
  const run = async (expression) =>
    (await send("script.evaluate", { expression, target: { context }, awaitPromise: true })).result;
  return {
    errors,
    evaluate: async (expression) => (await run(expression))?.value,
    pick: async (selector, files) =>
      send("input.setFiles", { context, files, element: await run(`document.querySelector("${selector}")`) }),
    async close() {
      socket.terminate();
      child.kill();
      await once(child, "exit");
    },
  };
}
