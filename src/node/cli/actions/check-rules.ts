import { Automaton } from "../../../rules/automaton.ts";
import { namedActions } from "../../../rules/rules.ts";
import { readRules } from "../../input/rules-file.ts";
import { printable } from "../terminal.ts";

/** Prints what a rules file allows and denies in each state. */
export async function checkRules(file: string): Promise<void> {
  const rules = await readRules(file);
  const automaton = new Automaton(rules);
  const ignored = rules.ignore === "*" ? [] : (rules.ignore ?? []);
  const actions = [...namedActions(rules).keys()].filter((action) => !ignored.includes(action));
  const lines = [rules.name ?? "Rules"];
  rules.states.forEach((state, index) => {
    const allowed = automaton.actions(index);
    const moves = allowed.map((action) => `${action} → ${rules.states[automaton.target(index, action)!]}`);
    const denied = actions.filter((action) => !allowed.includes(action));
    lines.push(`${state}${index === automaton.initial ? " (initial)" : ""}`);
    lines.push(`  allows  ${moves.join(", ") || "nothing"}`, `  denies  ${denied.join(", ") || "nothing"}`);
  });
  const toolNames = actions.filter((action) => !Object.hasOwn(rules.actions ?? {}, action));
  if (toolNames.length > 0) lines.push(`Taken as tool names: ${toolNames.join(", ")}.`);
  if (ignored.length > 0) lines.push(`Always allowed: ${ignored.join(", ")}.`);
  lines.push(`Any other call is ${rules.ignore === "*" ? "allowed" : "denied"}.`);
  console.log(printable(lines.join("\n")));
}
