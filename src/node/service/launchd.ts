import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dataPath } from "../store/files.ts";
import { attempt, type Manager, run } from "./manager.ts";

/** `bootout` returns before the job has ended, and `bootstrap` fails until it has. launchd allows it 20 seconds. */
const ENDING_MS = 25_000;
const LOOK_MS = 250;

const labelOf = (name: string): string => `local.${name}`;
const domain = (): string => `gui/${process.getuid!()}`;
const targetOf = (name: string): string => `${domain()}/${labelOf(name)}`;
const isLoaded = (name: string): boolean => attempt("launchctl", "print", targetOf(name)) === undefined;

const escaped = (text: string): string => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const string = (text: string): string => `<string>${escaped(text)}</string>`;
const entry = (key: string, value: string): string => `<key>${escaped(key)}</key>${value}`;

export const launchd: Manager = {
  fileOf: (name) => join(homedir(), "Library/LaunchAgents", `${labelOf(name)}.plist`),

  textOf: ({ name, command, folder, environment }) =>
    [
      '<?xml version="1.0" encoding="UTF-8"?>',
      '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
      '<plist version="1.0"><dict>',
      entry("Label", string(labelOf(name))),
      entry("ProgramArguments", `<array>${command.map(string).join("")}</array>`),
      entry("WorkingDirectory", string(folder)),
      entry(
        "EnvironmentVariables",
        `<dict>${environment.map(([key, value]) => entry(key, string(value))).join("")}</dict>`,
      ),
      entry("StandardErrorPath", string(launchd.logOf(name))),
      entry("RunAtLoad", "<true/>"),
      entry("KeepAlive", "<true/>"),
      "</dict></plist>",
      "",
    ].join("\n"),

  async start(name) {
    attempt("launchctl", "bootout", targetOf(name));
    for (const deadline = Date.now() + ENDING_MS; isLoaded(name) && Date.now() < deadline; ) await sleep(LOOK_MS);
    run("launchctl", "bootstrap", domain(), launchd.fileOf(name));
  },

  stop(name, removeFile) {
    if (isLoaded(name)) run("launchctl", "bootout", targetOf(name));
    removeFile();
  },

  logOf: (name) => dataPath(`${name}.log`),
};
