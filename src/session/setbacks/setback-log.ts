import type { Step } from "../../facts/facts.ts";
import { lengthOf, remember, together, type Undo } from "../../trace/checkpoint.ts";
import { causeOf } from "./cause.ts";
import { strays } from "./folders.ts";
import { attemptOf, type FailedCall, noteStep, recoveryBy } from "./recovery.ts";
import type { Setback, Spent } from "./setback.ts";

/** An agent that has not come back to a failure in this many steps has turned to something else. */
const PATIENCE = 12;
/** A longer pause between two results is a person's, and not the failure's. */
const LONGEST_STEP_SECONDS = 300;
/** Keeps a part small. Real sessions have a few dozen. */
const MOST_SETBACKS = 2000;

interface Open {
  cause: Setback;
  attempt: FailedCall;
  batch: number;
  /** Steps since it last failed. */
  age: number;
  /** What those cost. It counts once the agent comes back to the failure. */
  since: Spent;
}

interface Progress {
  open: Open[];
  /** The step that was completed last. */
  step: number;
  time: number | undefined;
  /** The folder that the session began in, and whether the shell has been left elsewhere. */
  home: string | undefined;
  strayed: boolean;
}

const nothing = (): Spent => ({ steps: 0, seconds: 0, tokens: 0 });

function addSpent(total: Spent, more: Spent): void {
  total.steps += more.steps;
  total.seconds += more.seconds;
  total.tokens += more.tokens;
}

/** Follows each failure of one file's agents until they get past it. */
export class SetbackLog {
  readonly #closed: Setback[] = [];
  readonly #agents = new Map<number, Progress>();

  /** In the order of their first failures. */
  get setbacks(): Setback[] {
    const open = [...this.#agents.values()].flatMap((agent) => agent.open);
    const copies = open.map(({ cause }) => ({ ...cause, spent: { ...cause.spent } }));
    return [...this.#closed, ...copies].sort((a, b) => a.step - b.step);
  }

  fresh(agent: number): Setback | undefined {
    const { open, step } = this.#progress(agent);
    return open.find(({ cause }) => cause.step === step)?.cause;
  }

  /** The clock starts again at a prompt, so the time that the person took does not count. */
  prompted(agent: number, time: number | undefined): void {
    this.#progress(agent).time = time;
  }

  add(step: Step, agent: number, time: number | undefined, cwd: string | undefined): void {
    const progress = this.#progress(agent);
    const elapsed = time === undefined ? 0 : Math.round((time - (progress.time ?? time)) / 1000);
    progress.time = time;
    progress.step = step.number;
    progress.home ??= cwd;
    const now = causeOf(step, progress.strayed);
    progress.strayed = strays(step, progress.home) ?? progress.strayed;
    if (!now && progress.open.length === 0) return;
    const seconds = now?.kind === "refusal" ? 0 : Math.max(0, Math.min(elapsed, LONGEST_STEP_SECONDS));
    const cost = { steps: 1, seconds, tokens: step.tokens ?? 0 };
    const again =
      now &&
      progress.open.find(
        ({ cause }) => cause.key === now.key || (cause.kind === "check" && cause.family === now.family),
      );
    const before = progress.open.length;
    let recovered = false;
    progress.open = progress.open.filter((open) => {
      // A call that was sent with the failed one is no answer to it.
      if (open === again || open.batch === step.batch) return true;
      const recovery = recoveryBy(step, now, open, progress.home);
      if (recovery) {
        recovered = true;
        open.cause.recovery = recovery;
        addSpent(open.cause.spent, open.since);
      } else noteStep(open.attempt, step);
      const staysOpen = !recovery && ++open.age < PATIENCE;
      if (!staysOpen) this.#closed.push(open.cause);
      return staysOpen;
    });
    if (again) {
      again.cause.failures += 1;
      for (const spent of [again.since, cost]) addSpent(again.cause.spent, spent);
      Object.assign(again, { batch: step.batch, age: 0, since: nothing() });
    } else if (now && this.#closed.length + before < MOST_SETBACKS) {
      const cause = { ...now, step: step.number, time, failures: 1, spent: cost };
      // What follows a refusal is the person's wish, and no recovery.
      if (now.kind === "refusal") this.#closed.push(cause);
      else progress.open.push({ cause, attempt: attemptOf(step), batch: step.batch, age: 0, since: nothing() });
    } else if (!recovered && progress.open.length > 0) addSpent(progress.open.at(-1)!.since, cost);
  }

  checkpoint(): Undo {
    return together(lengthOf(this.#closed), remember([this.#agents]));
  }

  #progress(agent: number): Progress {
    if (!this.#agents.has(agent))
      this.#agents.set(agent, { open: [], step: 0, time: undefined, home: undefined, strayed: false });
    return this.#agents.get(agent)!;
  }
}
