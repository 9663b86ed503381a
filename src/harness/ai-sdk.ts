import { HardInvariantViolation, type InvariantMonitor } from "../rules/invariant-monitor.ts";
import { textOf } from "../trace/formats/content.ts";
import { messageOf } from "../trace/input-error.ts";
import { DEFAULT_MAX_STEPS, Overseer, type OversightOptions } from "./overseer.ts";
import { serialisable } from "./serialisable.ts";

// These types name only what is read. Those of the "ai" package would tie a program to one of its major versions.
type Tools = Record<string, object>;

interface Message {
  role: string;
  content: unknown;
}

/** One model request and, once they have run, its calls' results. */
interface SdkStep {
  content: readonly {
    type: string;
    text?: string;
    toolName?: string;
    input?: unknown;
    output?: unknown;
    error?: unknown;
  }[];
  usage: { totalTokens?: number | undefined };
}

interface Run {
  steps: readonly SdkStep[];
}

export interface AiSdkWatch<Watched extends Tools> {
  readonly session: string;
  /** Spread these into `generateText`, `streamText` or `new ToolLoopAgent`. */
  options: {
    tools: Watched;
    prepareStep<Own extends Message>(
      step: Partial<Run> & { stepNumber: number; messages: Own[] },
    ): { messages: (Own | { role: "user"; content: string })[] } | undefined;
    onStepFinish(step: SdkStep): void;
    onLanguageModelCallEnd(reply: SdkStep): void;
    stopWhen(run: Run): boolean;
  };
  /**
   * `generateText`, `streamText` or `ToolLoopAgent`, watched. The callbacks and stop conditions that it is then given
   * work beside Driftwatch's.
   */
  around<Entry extends object>(entry: Entry): Entry;
  /** The note for a person, once the Monitor has escalated and stopped the loop. */
  readonly handover: string | undefined;
}

/**
 * Puts a loop of the Vercel AI SDK, version 6 or 7, under the Monitor. Make one for each conversation.
 *
 * @example
 * const watch = watchSteps(tools);
 * const result = await generateText({ model, prompt, ...watch.options });
 * if (watch.handover) console.log(watch.handover);
 */
export function watchSteps<Watched extends Tools>(
  tools: Watched,
  { maxSteps = DEFAULT_MAX_STEPS, ...oversight }: OversightOptions & { maxSteps?: number } = {},
): AiSdkWatch<Watched> {
  const overseer = new Overseer("ai-sdk", oversight);
  const reader = new StepReader(overseer);
  // A program's own callback can replace any of these, so each of them reads the steps that the others have missed.
  const options: AiSdkWatch<Watched>["options"] = {
    tools: overseer.invariants ? guarded(tools, overseer.invariants) : tools,
    prepareStep({ stepNumber, steps = [], messages }) {
      const last = messages.at(-1);
      if (stepNumber === 0 && last?.role === "user") overseer.prompt(textOf(last.content));
      reader.read(steps);
      const advice = overseer.takeAdvice();
      return advice === undefined ? undefined : { messages: [...messages, { role: "user", content: advice }] };
    },
    onStepFinish: (step) => reader.read([step]),
    onLanguageModelCallEnd: (reply) => reader.readEarly(reply),
    stopWhen({ steps }) {
      reader.read(steps);
      if (overseer.handover !== undefined) return true;
      if (steps.length < maxSteps) return false;
      overseer.recordStepLimit(maxSteps);
      overseer.record({ type: "end" });
      return true;
    },
  };
  return {
    session: overseer.session,
    options,
    around: (entry) =>
      new Proxy(entry, {
        apply: (run, self, [call]) => Reflect.apply(run as () => unknown, self, [joined(call, options, overseer)]),
        construct: (Agent, [call]) => Reflect.construct(Agent as () => unknown, [joined(call, options, overseer)]),
      }),
    get handover() {
      return overseer.handover;
    },
  };
}

type Prepare = (
  step: Run & { stepNumber: number; messages: Message[] },
) => Promise<{ messages?: Message[] } | undefined>;

type StopCondition = (run: Run) => boolean | PromiseLike<boolean>;

interface OwnOptions {
  tools?: Tools;
  prepareStep?: Prepare;
  onStepEnd?(step: SdkStep): unknown;
  onStepFinish?(step: SdkStep): unknown;
  stopWhen?: StopCondition | StopCondition[];
}

function joined(own: OwnOptions, ours: AiSdkWatch<Tools>["options"], overseer: Overseer): OwnOptions {
  // Version 7 has renamed this callback, and calls only one of the two.
  const onStep = (step: SdkStep): unknown => {
    ours.onStepFinish(step);
    return (own.onStepEnd ?? own.onStepFinish)?.(step);
  };
  return {
    ...own,
    tools: { ...own.tools, ...ours.tools },
    async prepareStep(step) {
      const advice = ours.prepareStep(step)?.messages.at(-1);
      const prepared = await own.prepareStep?.(step);
      return advice ? { ...prepared, messages: [...(prepared?.messages ?? step.messages), advice] } : prepared;
    },
    onStepEnd: onStep,
    onStepFinish: onStep,
    async stopWhen(run) {
      const stoppedByUs = ours.stopWhen(run);
      const answers = await Promise.all([own.stopWhen ?? []].flat().map((condition) => condition(run)));
      const stoppedByProgram = answers.some(Boolean);
      // No reply will follow, so without this the session would seem to be still at work.
      if (stoppedByProgram && !stoppedByUs) overseer.record({ type: "end" });
      return stoppedByUs || stoppedByProgram;
    },
  };
}

const isReply = ({ content }: SdkStep): boolean => !content.some(({ type }) => type === "tool-call");

/** Gives each step to the overseer once, whichever callback shows it first. */
class StepReader {
  readonly #overseer: Overseer;
  readonly #seen = new WeakSet<SdkStep>();
  #readEarly = false;

  constructor(overseer: Overseer) {
    this.#overseer = overseer;
  }

  read(steps: readonly SdkStep[]): void {
    for (const step of steps.filter((step) => !this.#seen.has(step))) {
      this.#seen.add(step);
      if (!(this.#readEarly && isReply(step))) this.#observe(step);
      this.#readEarly = false;
    }
  }

  /** On version 7, a program's own `onStepEnd` replaces ours. This is then the only place to see the last reply. */
  readEarly(reply: SdkStep): void {
    this.#readEarly = isReply(reply);
    if (this.#readEarly) this.#observe(reply);
  }

  #observe(step: SdkStep): void {
    const overseer = this.#overseer;
    overseer.say(step.content.map(({ type, text }) => (type === "text" ? text : "")).join(""), step.usage.totalTokens);
    for (const { type, toolName: name = "tool", input, output, error } of step.content) {
      if (type === "tool-result") overseer.observe({ name, input: serialisable(input), output: serialisable(output) });
      else if (type === "tool-error") {
        overseer.observe({
          name,
          input: serialisable(input),
          output: `Error: ${messageOf(error)}`,
          status: failureOf(error),
        });
      }
    }
    overseer.recordHandover();
    if (isReply(step)) overseer.record({ type: "end" });
  }
}

function failureOf(error: unknown): "refused" | "failed" {
  return error instanceof HardInvariantViolation ? "refused" : "failed";
}

function guarded<Watched extends Tools>(tools: Watched, invariants: InvariantMonitor): Watched {
  const entries = Object.entries(tools).map(([name, tool]) => {
    const { execute } = tool as { execute?(input: unknown, call: unknown): unknown };
    if (!execute) return [name, tool];
    const checked: typeof execute = (input, call) =>
      invariants.run(name, input, () => lastOf(execute.call(tool, input, call)));
    return [name, { ...tool, execute: checked }];
  });
  return Object.fromEntries(entries);
}

/** A tool may stream preliminary results; the last one is its output. */
async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (const part of result as AsyncIterable<unknown>) last = part;
  return last;
}
