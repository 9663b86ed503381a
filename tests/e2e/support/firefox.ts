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

const PREFERENCES = {
  // Under remote control Firefox turns off updates and telemetry. With no name lookups, all else stays on loopback.
  "network.dns.disabled": true,
  // A drag from the desktop gives the tab leave to list the folder. This is Firefox's switch for tests that have no drag.
  "dom.filesystem.pathcheck.disabled": true,
};

/** Runs in the tab's process. The page may read only a transfer that it filled, so the drop is made in its scope. */
const ON_FILE = `addMessageListener("drop", ({ data }) => {
  const page = Cu.Sandbox(content, { sandboxPrototype: content });
  page.file = Cu.cloneInto(data, page);
  Cu.evalInSandbox(\`
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(file);
    document.body.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
  \`, page);
})`;

/** Runs in the browser's own window, which alone can make a File of a folder. Headless Firefox has no drag service. */
const dropOnTab = (path) => `{
  const folder = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
  folder.initWithPath(${JSON.stringify(path)});
  const transfer = new DataTransfer();
  transfer.mozSetDataAt("application/x-moz-file", folder, 0);
  const tab = gBrowser.selectedBrowser.messageManager;
  tab.loadFrameScript("data:,${encodeURIComponent(ON_FILE)}", false);
  tab.sendAsyncMessage("drop", transfer.files[0]);
}`;

/** Opens `url` in a fresh profile. */
export async function openInFirefox(url) {
  const profile = scratch();
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const flags = ["--headless", "--profile", profile, "--remote-debugging-port", "0", "--window-size", "1280,900"];
  const child = spawn(FIREFOX, ["--remote-allow-system-access", ...flags], {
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
  const { contexts } = await send("browsingContext.getTree", { "moz:scope": "chrome" });
  const run = async (expression, context) => {
    const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.text);
    return answer.result.value;
  };
  return {
    errors,
    evaluate: (expression) => run(expression, context),
    drop: (path) => run(dropOnTab(path), contexts[0].context),
    async close() {
      socket.terminate();
      child.kill();
      await once(child, "exit");
    },
  };
}
