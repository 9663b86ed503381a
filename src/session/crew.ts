import type { AgentState } from "../facts/assembler.ts";
import type { Settings } from "../monitor/settings.ts";
import { ACTIONS } from "../policy/pomdp.ts";
import { withSubAgents } from "../review/summary.ts";
import { lengthOf, remember, together, type Undo } from "../trace/checkpoint.ts";
import type { SessionSteps, SessionSummary } from "./session.ts";
import { Watched } from "./watched.ts";

/** The agent's words since its last call, without its reasoning. */
export function spokenBy({ words }: AgentState): string {
  return words?.spoken ?? "";
}

/** The agents of one session in one file, each under watch, and what they come to together. */
export class Crew {
  readonly #settings: Settings | undefined;
  readonly #watched: Watched[] = [];
  /** Sub-agents, by the step that started each. */
  readonly #launched = new Map<number, Watched>();
  /** The turns that have ended, if they are kept. */
  readonly #turns: SessionSteps["turns"][number][] | undefined;

  constructor(settings: Settings | undefined, keepsTurns: boolean) {
    this.#settings = settings;
    this.#turns = keepsTurns ? [] : undefined;
  }

  /** The main agent has the index 0. */
  of({ index }: Pick<AgentState, "index">): Watched {
    this.#watched[index] ??= new Watched(
      this.#settings,
      index === 0 ? undefined : this.main,
      this.#turns && ((turn) => this.#turns!.push({ ...turn, agent: index })),
    );
    return this.#watched[index];
  }

  get main(): Watched {
    return this.of({ index: 0 });
  }

  launched(agent: AgentState, step: number | undefined): void {
    const watched = this.of(agent);
    watched.launchedAt ??= step;
    if (watched.launchedAt !== undefined) this.#launched.set(watched.launchedAt, watched);
  }

  /** The sub-agent that a step started has returned when that step has. */
  stepCompleted(step: number): void {
    const launched = this.#launched.get(step);
    if (launched) launched.returned = true;
  }

  /** Monitors that were restored one by one follow the same rules together again. */
  shareRules(): void {
    for (const watched of this.#watched.slice(1)) watched?.monitor.shareRules(this.main.monitor);
  }

  checkpoint(): Undo {
    return together(remember([this.#watched, this.#launched]), lengthOf(this.#turns), () => this.shareRules());
  }

  /** The health is that of the gravest agent that is still at work. */
  standing(agents: readonly AgentState[]): Pick<SessionSummary, "action" | "belief" | "risk" | "incidents" | "review"> {
    const watched = agents.map((agent) => this.of(agent));
    const gravity = (agent: Watched): number =>
      agent.returned ? -1 : ACTIONS.indexOf(agent.latest?.action ?? "continue");
    const { latest } = watched.reduce((gravest, agent) => (gravity(agent) > gravity(gravest) ? agent : gravest));
    const incidents = watched.flatMap(({ monitor, returned }, agent) =>
      monitor.incidents.map((incident) => ({ ...incident, open: incident.open && !returned, agent })),
    );
    const [review, ...others] = agents.map((agent) => this.of(agent).review(spokenBy(agent)));
    return {
      action: latest?.action ?? "continue",
      belief: latest?.belief ?? [1, 0, 0],
      risk: latest?.risk ?? 0,
      incidents: incidents.sort((a, b) => a.raisedAt - b.raisedAt),
      review: withSubAgents(review!, others),
    };
  }

  /** Every turn so far, each agent's present one included. */
  turns(agents: readonly AgentState[]): SessionSteps["turns"] {
    if (!this.#turns) return [];
    const present = agents.map((agent) => ({
      ...this.of(agent).reviewer.current(spokenBy(agent)),
      agent: agent.index,
    }));
    return [...this.#turns, ...present];
  }
}
