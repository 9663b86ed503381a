import { lengthOf, remember, together, type Undo } from "../trace/checkpoint.ts";
import type { UsageEvent } from "../trace/events.ts";
import type { Tokens } from "../trace/tokens.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
/** The sizes of prompt above which some model costs more. */
export const PROMPT_BANDS = [100_000, 128_000, 200_000, 272_000];

/** The tokens of requests that have one price. `input` includes the three counts after it. */
export interface UsageRow {
  /** The start of their hour, in milliseconds since 1970. */
  time: number | undefined;
  model: string | undefined;
  /** The service tier, unless it is the standard one: "fast", "priority", "flex". */
  tier: string | undefined;
  /** The greatest of `PROMPT_BANDS` that their prompts exceeded, or 0. */
  band: number;
  /** Indexes the session's agents. */
  agent: number;
  total: number;
  input: number;
  cached: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteLong: number;
  output: number;
}

/** How full the main agent's context is, in tokens. */
export interface ContextUse {
  /** The prompt of its latest request, and the largest so far. */
  used: number;
  peak: number;
  /** The model of that request. */
  model: string | undefined;
  /** Only where the trace states it. */
  window: number | undefined;
  /** How full it was at the latest compaction. */
  compactedAt: number | undefined;
}

const NO_TOKENS = { total: 0, input: 0, cached: 0, cacheWrite: 0, cacheWriteLong: 0, output: 0 };
/** An agent's requests alternate between a few prices, such as its own model's and an advisor's. */
const ROWS_OPEN = 4;

/** Sorts one file's requests by what decides their price, and follows the size of the context. */
export class UsageLog {
  context: ContextUse | undefined;
  readonly #closed: UsageRow[] = [];
  /** By agent. */
  readonly #agents = new Map<number, { model: string | undefined; rows: UsageRow[] }>();

  /** Requests that name no model, and came before any was named, count for `model`. */
  rows(model: string | undefined): UsageRow[] {
    const open = [...this.#agents.values()].flatMap(({ rows }) => rows);
    return [...this.#closed, ...open].map((row) => ({ ...row, model: row.model ?? model }));
  }

  switchModel(agent: number, model: string): void {
    this.#of(agent).model = model;
  }

  compacted(): void {
    if (this.context) this.context = { ...this.context, used: 0, compactedAt: this.context.used || undefined };
  }

  /** `gained` is what the event adds to earlier reports of its request. `isSum`: it covers many requests. */
  add(agent: number, event: UsageEvent, gained: Tokens, isSum: boolean): void {
    const own = this.#of(agent);
    const model = event.model ?? own.model ?? this.#of(0).model;
    const prompt = isSum ? 0 : (event.input ?? 0);
    const band = PROMPT_BANDS.findLast((size) => prompt > size) ?? 0;
    const time = event.time === undefined ? undefined : Math.floor(event.time / HOUR_MS) * HOUR_MS;
    const { tier } = event;
    let row = own.rows.find(
      (one) => one.time === time && one.model === model && one.band === band && one.tier === tier,
    );
    if (!row) {
      row = { time, model, tier, band, agent, ...NO_TOKENS };
      if (own.rows.push(row) > ROWS_OPEN) this.#closed.push(own.rows.shift()!);
    }
    row.total += gained.total;
    row.input += gained.input ?? 0;
    row.cached += gained.cached ?? 0;
    row.output += gained.output ?? 0;
    // The prompt is known in full when a request is first reported.
    if (gained.input && gained.input === event.input) {
      row.cacheWrite += event.cacheWrite ?? 0;
      row.cacheWriteLong += event.cacheWriteLong ?? 0;
    }
    if (agent > 0 || prompt === 0 || event.aside) return;
    const { peak = 0, window, compactedAt } = this.context ?? {};
    this.context = { used: prompt, peak: Math.max(peak, prompt), model, window: event.window ?? window, compactedAt };
  }

  checkpoint(): Undo {
    const { context } = this;
    return together(lengthOf(this.#closed), remember([this.#agents]), () => {
      this.context = context;
    });
  }

  #of(agent: number): { model: string | undefined; rows: UsageRow[] } {
    if (!this.#agents.has(agent)) this.#agents.set(agent, { model: undefined, rows: [] });
    return this.#agents.get(agent)!;
  }
}
