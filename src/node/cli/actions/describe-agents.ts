import type { AgentHealth } from "../../agents/doctor.ts";
import type { HookFindings, InstalledHooks } from "../../agents/installed.ts";
import { columns, printable } from "../terminal.ts";

function describeInstalled({ scope, file, mode, port, rules }: InstalledHooks): string {
  const parts = [mode && `${mode} mode, port ${port}`, rules && `rules from ${rules}`].filter(Boolean);
  return `${scope === "user" ? "Every project" : "This project"}: ${parts.join(", ")} (${file})`;
}

function section(label: string, { hooks, problems }: HookFindings, more: string[] = []): string {
  const lines = [...hooks.map(describeInstalled), ...new Set(problems.map(({ text }) => `Problem: ${text}`)), ...more];
  return printable([label, ...lines].join("\n  "));
}

/** As `hooks status` prints it. */
export const describeHooks = (label: string, found: HookFindings): string =>
  section(label, found, found.hooks.length === 0 ? ["No hooks"] : []);

function nextStep({ agent, installed, problems, lastHookAt }: AgentHealth): string[] {
  if (lastHookAt !== null) return [`The last hook came at ${new Date(lastHookAt).toLocaleString()}.`];
  if (problems.length > 0) return [];
  if (installed) return ["No session has begun since the hooks or the server did. Start one, and ask again."];
  return [`Driftwatch only reads its sessions. To step in: driftwatch hooks install --agent ${agent}`];
}

/** As `doctor` prints it. */
export function describeHealth(agents: AgentHealth[]): string {
  const word = (answer: boolean | null): string => (answer === null ? "not known" : answer ? "yes" : "no");
  const rows = agents.map(({ label, found, installed, trusted, firing }) => [
    label,
    word(found),
    word(installed),
    ...[trusted, firing].map((answer) => (installed ? word(answer) : "")),
  ]);
  const present = agents.filter(({ found, installed, problems }) => found || installed || problems.length > 0);
  return [
    columns([["Agent", "Found", "Hooks", "Trusted", "Firing"], ...rows]).join("\n"),
    ...present.map((health) => section(health.label, health, nextStep(health))),
    ...(present.length === 0 ? ["None of these agents is on the PATH or has settings in your home folder."] : []),
  ].join("\n\n");
}
