import { isObject, type Json } from "../trace/json.ts";

type Value = string | number | boolean | null;

interface Comparison {
  name: string;
  operator: string;
  value: Value;
}

/** Holds if every comparison of some clause does. `default` is one empty clause. */
export type Condition = Comparison[][];

export interface Scope {
  conditions: Json;
  tags: Json;
  system_conditions: Json;
}

export const SYSTEM_NAMES = [
  "fuel_remaining",
  "task_attempts",
  "consecutive_failures",
  "total_attempts",
  "step",
  "surprise_accumulator",
] as const;

const MOST_COMPARISONS = 3;
const COMPARISON = /([a-z_][a-z0-9_.]*)\s*(==|!=|<=|>=|<|>)\s*("[^"]*"|[\w.+-]+)(?:\s+(and|or)\s+|$)/y;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function literal(text: string): Value {
  if (text.startsWith('"')) return text.slice(1, -1);
  if (text === "true" || text === "false") return text === "true";
  if (text === "null") return null;
  return NUMBER.test(text) ? Number(text) : text;
}

/** Undefined if `source` is not `default` or one to three comparisons joined by `and` and `or`. */
export function parseCondition(source: string): Condition | undefined {
  const text = source.trim();
  const clauses: Condition = [[]];
  if (text === "default") return clauses;
  COMPARISON.lastIndex = 0;
  for (let count = 0; count < MOST_COMPARISONS; count++) {
    const match = COMPARISON.exec(text);
    if (!match) return undefined;
    clauses.at(-1)!.push({ name: match[1]!, operator: match[2]!, value: literal(match[3]!) });
    if (!match[4]) return clauses;
    if (match[4] === "or") clauses.push([]);
  }
  return undefined;
}

function own(holder: unknown, key: string): unknown {
  return isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

function lookUp(name: string, scope: Scope): unknown {
  // The driver's own values come first, so that a worker cannot talk its way past a limit.
  for (const holder of [scope.system_conditions, scope.conditions, scope.tags]) {
    if (Object.hasOwn(holder, name)) return holder[name];
  }
  return (name.includes(".") ? name.split(".").reduce<unknown>(own, scope) : null) ?? null;
}

function numeric(value: unknown): number | undefined {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  return typeof value === "string" && NUMBER.test(value.trim()) ? Number(value) : undefined;
}

function compare(left: unknown, operator: string, right: Value): boolean {
  const [a, b] = [numeric(left), numeric(right)];
  if (a === undefined || b === undefined) return operator === (left === right ? "==" : "!=");
  if (a === b) return operator === "==" || operator === "<=" || operator === ">=";
  return operator === "!=" || operator[0] === (a < b ? "<" : ">");
}

export function holds(condition: Condition, scope: Scope): boolean {
  return condition.some((clause) => clause.every((it) => compare(lookUp(it.name, scope), it.operator, it.value)));
}
