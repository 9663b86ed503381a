import type { Overrun } from "../../monitor/steering.ts";
import { overrunOf, type SpendingLimits } from "../../runs/history/budget.ts";
import { hintsFrom } from "../../runs/history/hints.ts";
import { billOf, type Prices } from "../../runs/history/prices.ts";
import type { SessionRecord } from "../../runs/history/record.ts";
import { projectFolderOf } from "../../session/project.ts";
import type { FailureCause } from "../../session/setbacks/setback.ts";
import { Recent } from "../../trace/recent.ts";
import type { Indexed } from "../indexing/groups.ts";
import { folderTag } from "../indexing/joiner.ts";
import { repositoryOf } from "../indexing/repository.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import { usualPrices } from "../input/prices-file.ts";

/** An agent waits for its hint, so only the project's latest sessions are read. */
const SESSIONS_RECALLED = 500;
/** They are read again after this long, or when a session is added or removed. */
const RECALLED_FOR_MS = 60_000;

/** What the index knows that bears on a running session: what worked before, and what it has spent. */
export class Experience {
  readonly #index: SessionIndex;
  readonly #limits: SpendingLimits;
  readonly #recalled = new Recent<Promise<SessionRecord[]>>(4);
  #prices: Prices | undefined;

  constructor(index: SessionIndex, limits: SpendingLimits) {
    this.#index = index;
    this.#limits = limits;
  }

  async load(): Promise<void> {
    if (this.#limits.maxCost || this.#limits.maxTokens) this.#prices = await usualPrices();
  }

  /** What worked in the project's other sessions. Pushed sessions are left out, since any program can forge one. */
  async hint(session: string, cwd: string | undefined, cause: FailureCause): Promise<string | undefined> {
    const folder = projectFolderOf({ repository: repositoryOf(cwd), cwd });
    if (folder === undefined) return undefined;
    const latest = await this.#latestIn(folder);
    return hintsFrom(latest.filter(({ id }) => id !== session))(cause)?.text;
  }

  /** A hook is answered without a hint if the store cannot be read. */
  #latestIn(folder: string): Promise<SessionRecord[]> {
    const { catalogue, follower, progress } = this.#index;
    const key = `${Math.floor(Date.now() / RECALLED_FOR_MS)} ${progress.stored} ${folder}`;
    const latest =
      this.#recalled.get(key) ??
      catalogue.records({ tags: [[folderTag(folder)]] }, SESSIONS_RECALLED).catch((error) => {
        follower.failed(error);
        return [];
      });
    this.#recalled.set(key, latest);
    return latest;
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
