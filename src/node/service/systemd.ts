import { homedir } from "node:os";
import { join } from "node:path";
import { type Manager, run } from "./manager.ts";

/** `%` begins a specifier in every setting (systemd.unit), and quotes take C's escapes (systemd.syntax). */
const literal = (text: string): string => text.replaceAll("%", "%%");
const quoted = (text: string): string => `"${literal(text).replace(/["\\]/g, "\\$&")}"`;
/** In a command's arguments, `$` begins a variable (systemd.service). */
const argument = (text: string, at: number): string => quoted(at > 0 ? text.replaceAll("$", "$$$$") : text);

const systemctl = (...args: string[]): void => run("systemctl", "--user", ...args);

export const systemd: Manager = {
  fileOf: (name) => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", `${name}.service`),

  textOf: ({ name, command, folder, environment }) =>
    [
      "# Written by `driftwatch service install`.",
      "[Unit]",
      `Description=${name}`,
      "",
      "[Service]",
      `ExecStart=${command.map(argument).join(" ")}`,
      `WorkingDirectory=${literal(folder)}`,
      ...environment.map(([variable, value]) => `Environment=${quoted(`${variable}=${value}`)}`),
      "StandardOutput=null",
      "StandardError=journal",
      "Restart=always",
      "RestartSec=10",
      "",
      "[Install]",
      "WantedBy=default.target",
      "",
    ].join("\n"),

  async start(name) {
    systemctl("daemon-reload");
    systemctl("enable", `${name}.service`);
    systemctl("restart", `${name}.service`);
  },

  stop(name, removeFile) {
    systemctl("disable", "--now", `${name}.service`);
    removeFile();
    systemctl("daemon-reload");
  },

  logOf: (name) => `\`journalctl --user -u ${name}\``,
};
