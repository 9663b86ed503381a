import type { Overrun } from "../../monitor/steering.ts";
import { overrunOf, type SpendingLimits } from "../../runs/history/budget.ts";
import { hintsFrom } from "../../runs/history/hints.ts";
import { billOf, type Prices } from "../../runs/history/prices.ts";
import { projectFolderOf } from "../../session/project.ts";
import type { FailureCause } from "../../session/setbacks/setback.ts";
import type { Indexed } from "../indexing/groups.ts";
import { folderTag } from "../indexing/joiner.ts";
import { repositoryOf } from "../indexing/repository.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import { usualPrices } from "../input/prices-file.ts";

/** An agent waits for its hint, so only the project's latest sessions are read. */
const SESSIONS_RECALLED = 500;

/** What the index knows that bears on a running session: what worked before, and what it has spent. */
export class Experience {
  readonly #index: SessionIndex;
  readonly #limits: SpendingLimits;
  #prices: Prices | undefined;

  constructor(index: SessionIndex, limits: SpendingLimits) {
    this.#index = index;
    this.#limits = limits;
  }

  async load(): Promise<void> {
    if (this.#limits.maxCost || this.#limits.maxTokens) this.#prices = await usualPrices();
  }

  /** What worked in the project's other sessions. Any program can push a session, so those teach an agent nothing. */
  async hint(session: string, cwd: string | undefined, cause: FailureCause): Promise<string | undefined> {
    const folder = projectFolderOf({ repository: repositoryOf(cwd), cwd });
    if (folder === undefined) return undefined;
    const latest = await this.#index.catalogue.records({ tags: [[folderTag(folder)]] }, SESSIONS_RECALLED);
    return hintsFrom(latest.filter(({ id }) => id !== session))(cause)?.text;
  }

  overrun({ summary, members }: Indexed): Overrun | undefined {
    if (!this.#prices) return undefined;
    const usage = members.flatMap(({ held }) => held.part.usage);
    return overrunOf(billOf(usage, summary.cost, this.#prices), this.#limits);
  }

  /** Hooks state no tokens, so these come from the session's transcript. */
  overrunOfHooked(session: string): Overrun | undefined {
    if (!this.#prices) return undefined;
    for (const indexed of this.#index.sessions().values()) {
      if (indexed.summary.id === session && indexed.summary.tokens) return this.overrun(indexed);
    }
    return undefined;
  }
}
