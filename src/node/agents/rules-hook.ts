import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { type StepReport, toStep } from "../../facts/step.ts";
import { intervene } from "../../monitor/intervention.ts";
import { InvariantMonitor } from "../../rules/invariant-monitor.ts";
import type { Matched } from "../../rules/match-actions.ts";
import type { Rules } from "../../rules/rules.ts";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { asObject, type Json, tryParse } from "../../trace/json.ts";
import { EXIT } from "../cli/exit.ts";
import { readRules } from "../input/rules-file.ts";
import { explainFileError } from "../store/file-errors.ts";
import { dataPath, readText, readVersioned, removeFile, writeJson } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { REMEMBERED_MS } from "../store/store.ts";
import { answerOf, decode, meansAt } from "./adapter.ts";
import { agentNamed } from "./agents.ts";

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

/** Loading the YAML parser would double the time that each call waits, so a file is parsed once per content. */
async function rulesIn(file: string): Promise<Rules> {
  const text = readText(file);
  if (text === undefined) {
    throw new InputError(`The rules file ${file} is gone. Restore it, or run \`driftwatch hooks uninstall\`.`);
  }
  const cache = dataPath("rules", `parsed-${digest(text)}.json`);
  const cached = readVersioned<{ version: 1; rules: Rules }>(cache, 1)?.rules;
  if (cached) return cached;
  const rules = await readRules(file);
  writeJson(cache, { version: 1, rules });
  return rules;
}

function tryWriting(beside: string): void {
  const trial = `${beside}.${process.pid}.trial`;
  writeJson(trial, {}, { sync: false });
  removeFile(trial);
}

/** Removes the states of sessions that are long over, and old parsed rules. */
function removeOldFiles(): void {
  for (const name of readdirSync(dataPath("rules"))) {
    const stats = statSync(dataPath("rules", name), { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > REMEMBERED_MS) removeFile(dataPath("rules", name));
  }
}

/**
 * Answers one hook of an agent, or throws if the rules cannot be kept. The state is on disk, one per session and shared
 * by its sub-agents, so the rules hold with no server running. `installedFor` is the matcher in the agent's settings.
 */
async function answerTo(agent: string, file: string, text: string, installedFor = "*"): Promise<Json | undefined> {
  const [adapter, payload] = [agentNamed(agent), asObject(tryParse(text))];
  const event = await decode(adapter, payload);
  if (event.hook !== "call" && event.hook !== "result") return undefined;
  const rules = await rulesIn(file);
  const call = { name: event.name, input: event.input, cwd: adapter.projectFolder?.() ?? event.cwd };
  // Copilot CLI can run Claude Code's hook beside its own, and each must count a call once.
  const owner = adapter === agentNamed() ? event.session : `${agent} ${event.session}`;
  const path = dataPath("rules", `state-${digest(`${resolve(file)}\n${owner}`)}.json`);
  const restore = (): InvariantMonitor => {
    // By name, so that the state survives an edit of the rules.
    const saved = readVersioned<{ version: 1; state: string; awaited?: Matched[] }>(path, 1);
    const state = rules.states.indexOf(saved?.state ?? "");
    return new InvariantMonitor(rules, state < 0 ? undefined : state, saved?.awaited);
  };

  const record = (ending: Pick<StepReport, "output" | "status">): Promise<void> =>
    withLock(path, () => {
      const monitor = restore();
      const before = [monitor.state, monitor.awaited.length].join();
      monitor.observe(toStep(0, { ...call, ...ending }));
      const { state, stateName, awaited } = monitor;
      const hasChanged = [state, awaited.length].join() !== before;
      // A file's time tells when its session was last active.
      if (existsSync(path)) utimesSync(path, new Date(), new Date());
      else if (hasChanged) removeOldFiles();
      if (hasChanged) writeJson(path, { version: 1, state: stateName, awaited });
    });

  if (event.hook === "result") {
    // A call that was interrupted has run, and may have changed files.
    const status = event.background ? "pending" : event.status === "refused" ? "failed" : event.status;
    await record({ output: event.output, status });
    return undefined;
  }

  const violation = restore().check(call);
  if (!violation && event.unreported) await record({ status: "unknown" });
  // A call whose outcome could not be recorded must not run, so the disk is tried first.
  else if (!violation) tryWriting(path);
  const can = meansAt(adapter, event);
  const answer = answerOf(
    adapter,
    event,
    intervene({}, { moment: "call", mode: "watch", can, violation }).intervention,
  );
  if (installedFor !== "*" && installedFor !== adapter.toolMatcher?.(rules)) {
    answer.warn = `Driftwatch: ${file} now names other tools. Run \`driftwatch hooks install --rules\` again.`;
  }
  return answer.deny || answer.warn ? adapter.encode(answer, event, payload) : undefined;
}

/** Answers the hook on standard input. Any failure exits with 2, the only code that blocks the call. */
export async function runRulesHook(agent: string, file: string, installedFor?: string): Promise<void> {
  try {
    const answer = await answerTo(agent, file, readFileSync(0, "utf8"), installedFor);
    if (answer) writeSync(1, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    console.error(`driftwatch: ${explainFileError(error) ?? messageOf(error)}`);
    process.exitCode = EXIT.badInput;
  }
}
