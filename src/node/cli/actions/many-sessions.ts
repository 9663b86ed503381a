import { amountOf, compact } from "../../../runs/history/figures.ts";
import { billOf, emptyBill } from "../../../runs/history/prices.ts";
import type { ScoredSession } from "../../../session/session.ts";
import { verdictOf } from "../../../session/verdict.ts";
import { plural } from "../../../trace/plural.ts";

/** Up to this many sessions are all described. */
export const FEW = 10;
const SHOWN = 5;

/** How much a session deserves a look: 0 if nothing is wrong with it. */
function gravityOf(session: ScoredSession): number {
  const { tone } = verdictOf(session);
  const lost = session.incidents.reduce((sum, { steps }) => sum + steps + 1, 0);
  return (tone === "bad" ? 2 : tone === "warn" ? 1 : 0) + lost / (lost + 1);
}

/** What `analyze` prints for a person: a few sessions in full or, of many, the gravest and the totals. */
export class SessionTally {
  #kept: { text: string; gravity: number }[] = [];
  readonly #costs: Pick<ScoredSession, "usage" | "cost">[] = [];
  readonly #verdicts = new Map<string, number>();
  readonly #counts = { steps: 0, failed: 0, troubled: 0, warned: 0 };

  add(session: ScoredSession, text: string): void {
    const { word } = verdictOf(session);
    const gravity = gravityOf(session);
    const costs = { usage: session.usage, cost: session.cost };
    this.#verdicts.set(word, (this.#verdicts.get(word) ?? 0) + 1);
    this.#counts.steps += session.steps;
    this.#counts.failed += session.statuses.failed;
    this.#counts.troubled += Number(gravity > 0);
    this.#counts.warned += Number(session.warnings.length > 0);
    this.#kept.push({ text, gravity });
    if (this.#costs.push(costs) > FEW) this.#kept = this.#kept.sort((a, b) => b.gravity - a.gravity).slice(0, SHOWN);
  }

  /** `printed` says that every session has been described already. */
  async ending(printed: boolean): Promise<string> {
    const texts = printed ? [] : this.#kept;
    if (this.#costs.length <= FEW) return texts.map(({ text }) => `${text}\n`).join("");
    const { steps, failed, troubled, warned } = this.#counts;
    const prices = await (await import("../../input/prices-file.ts")).usualPrices();
    const total = emptyBill();
    for (const { tokens, cost, unpriced } of this.#costs.map(({ usage, cost }) => billOf(usage, cost, prices))) {
      total.tokens += tokens;
      total.unpriced += unpriced;
      if (cost !== null) total.cost = (total.cost ?? 0) + cost;
    }
    const totals = [
      plural(this.#costs.length, "session"),
      plural(steps, "step"),
      `${failed.toLocaleString("en")} failed`,
      total.tokens > 0 && `${compact(total.tokens)} tokens`,
      total.cost !== null && `${amountOf(total)} at API prices`,
    ];
    const gravest = texts.filter(({ gravity }) => gravity > 0);
    const verdicts = [...this.#verdicts].sort((a, b) => b[1] - a[1]).map(([word, count]) => `${word}: ${count}`);
    const shown = gravest.length > 0 && gravest.length < troubled ? `; the gravest ${gravest.length} are above` : "";
    const lines = [
      ...gravest.map(({ text }) => text),
      totals.filter(Boolean).join(" · "),
      verdicts.join(" · "),
      troubled === 0
        ? "None deserves a look."
        : `${troubled} ${troubled === 1 ? "deserves" : "deserve"} a look${shown}.`,
      ...(warned > 0 ? [`${plural(warned, "session")} came with warnings.`] : []),
      `${printed ? "" : "--all describes every session. "}\`driftwatch report\` says what keeps going wrong.`,
    ];
    return `${lines.join("\n")}\n`;
  }
}
