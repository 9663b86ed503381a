import { fingerprint } from "../signals/fingerprint.ts";
import {
  DEFAULT_POSTURE,
  newEpisode,
  PostureController,
  type PostureEpisode,
  type PostureSettings,
} from "./controller.ts";
import type { Sensor } from "./evidence.ts";
import { EMPTY_MEMORY, type Memory, recognise, remember, type Store } from "./memory.ts";
import type { Judgement } from "./reading.ts";
import { type Finding, senseText } from "./text-sensor.ts";

export interface TriageOptions {
  memory?: Memory;
  sensor?: Sensor<Finding>;
  settings?: Partial<PostureSettings>;
}

const STORE_OF: Record<Judgement, Store> = {
  benign: "tolerance",
  suspicious: "threat",
  escalate: "threat",
  abstain: "abstain",
};
/** An alert that was settled this often, with this confidence, needs up to a fifth less evidence for a verdict. */
const FAMILIAR = { exposures: 2, confidence: 0.7, relief: 0.2 };

/**
 * One alert, from its first finding to its verdict.
 *
 * @example
 * const triage = new Triage("Unknown binary started on web-1");
 * for (const tool of tools) if (triage.add({ tool: tool.name, result: await tool.run() })) break;
 * const verdict = triage.conclude();
 */
export class Triage {
  readonly #alert: string;
  readonly #memory: Memory;
  readonly #sense: Sensor<Finding>;
  readonly #controller: PostureController;
  readonly #settings: PostureSettings;
  readonly #tools: string[] = [];
  readonly #kinds: string[] = [];

  constructor(alert: string, { memory = EMPTY_MEMORY, sensor = senseText, settings }: TriageOptions = {}) {
    const { novelty, known } = recognise(memory, alert);
    this.#settings = { ...DEFAULT_POSTURE, ...settings };
    if (known && known.exposures >= FAMILIAR.exposures && known.confidence >= FAMILIAR.confidence) {
      this.#settings.commitClarity *= 1 - FAMILIAR.relief * known.confidence;
    }
    this.#alert = alert;
    this.#memory = memory;
    this.#sense = sensor;
    this.#controller = new PostureController(this.#settings, newEpisode(novelty));
  }

  /** The posture, both scores and every transition with its trigger. */
  get episode(): Readonly<PostureEpisode> {
    return this.#controller.state;
  }

  /** Returns the verdict once there is one. */
  add(finding: Finding): Judgement | undefined {
    if (this.episode.verdict) return this.episode.verdict;
    const evidence = this.#sense(finding, this.#kinds);
    this.#tools.push(finding.tool);
    this.#kinds.push(evidence.kind);
    return this.#controller.add(evidence);
  }

  /** A line for the model's next turn, which steers it to look further or to the verdict. */
  get steering(): string {
    const { verdict } = this.episode;
    if (verdict === null) return "There is not enough evidence for a verdict yet. Use a tool that you have not tried.";
    if (verdict === "abstain") return "Stop using tools. The evidence does not settle this: hand it to a person.";
    return `Stop using tools. The evidence supports the verdict "${verdict}".`;
  }

  /** Checks a verdict that the model offers. The controller's own wins, and one that comes too early gives undefined. */
  settle(offered: Judgement): Judgement | undefined {
    return this.episode.verdict ?? (this.episode.turns >= this.#settings.minTurns ? offered : undefined);
  }

  /** The verdict, forced from the evidence so far if need be. */
  conclude(): Judgement {
    return this.#controller.force();
  }

  /** Returns the memory with this alert added. Pass `verdict` if the truth turned out to be different. */
  record(memory: Memory = this.#memory, verdict: Judgement = this.conclude(), confidence = 1): Memory {
    if (this.#kinds.length === 0) return memory;
    const signature = this.#tools.map((tool, turn) => `${tool}:${this.#kinds[turn]}`).sort();
    const pattern = fingerprint(signature.join());
    return remember(memory, { pattern, store: STORE_OF[verdict], example: this.#alert, confidence });
  }
}
