/** The signals of an agent that makes no calls: replies, model errors, compactions and briefs that repeat. */
import { Recent } from "../../trace/recent.ts";
import { shapeOf } from "../fingerprint.ts";
import { counted, SIGNAL } from "../signals.ts";
import { overlap, wordsOf } from "./words.ts";

export interface IdlingState {
  /** The starts of the latest replies since the last call. */
  replies: string[];
  sameReplies: number;
  /** Hash of the latest prompt, and whether a different one has come since the latest reply. */
  prompt: number;
  askedAnew: boolean;
  modelError: number;
  modelErrors: number;
  /** The model has answered since its last error. */
  answered: boolean;
  /** Since the last edit or request. */
  compactions: number;
  quickCompactions: number;
  sinceCompaction: number;
  /** A sub-agent's brief, until it starts work of its own. */
  brief: string | null;
  steps: number;
}

const REPLIES_KEPT = 3;
const COMPARED_LENGTH = 300;
/** The share of words that makes two replies the same: to different prompts, and with nothing new asked. */
const SAME_REPLY = { asked: 0.85, unasked: 0.4 };
/** An agent that is woken by each notice of a job may say each time that it is waiting. */
const WAITING = /\b(?:wait(?:ing)?|running|in progress|pending)\b/i;
const SAME_BRIEF = 0.9;
/** A sub-agent that has taken more steps than this has done some of the work. */
const TOKEN_STEPS = 3;
/** A compaction is quick if fewer steps than this came since the last. */
const QUICK_STEPS = 5;
/** An error that the agent's own program is about to retry counts for this much. */
const RETRIED = 0.25;

const CHANT = { shortest: 600, span: 8000, probe: 32, probes: [0.05, 0.1, 0.15, 0.2, 0.25] };

/** How often a typical stretch near the end of a text occurs in it. Tables and code repeat some stretches, but not most. */
function chantOf(whole: string): number {
  if (whole.length < CHANT.shortest) return 0;
  const text = whole.slice(-CHANT.span);
  const counts: number[] = [];
  for (const share of CHANT.probes) {
    const start = Math.floor(text.length * (1 - share)) - CHANT.probe;
    const probe = text.slice(start, start + CHANT.probe);
    let count = 0;
    for (let at = text.indexOf(probe); at >= 0 && at < start; at = text.indexOf(probe, at + CHANT.probe)) count++;
    if (count === 0 && counts.includes(0)) return 0;
    counts.push(count);
  }
  return counts.sort((a, b) => a - b)[1]!;
}

/** Each reply is compared with the few before it, and then with the few after it. */
const vocabularies = new Recent<number[]>(2 * REPLIES_KEPT);

function vocabularyOf(text: string): number[] {
  let words = vocabularies.get(text);
  if (!words) {
    words = [...new Set(wordsOf(text).words)];
    vocabularies.set(text, words);
  }
  return words;
}

/** The share of words that two texts have in common, out of the longer one's. */
function likeness(first: string, second: string): number {
  if (first === second) return 1;
  const a = vocabularyOf(first);
  const b = vocabularyOf(second);
  return overlap(a, b, Math.abs(a.length - b.length));
}

export class Idling {
  readonly state: IdlingState;
  readonly #x: Float64Array;

  /** It writes its signals to `x`. */
  constructor(x: Float64Array, state?: IdlingState) {
    this.#x = x;
    this.state = (state && structuredClone(state)) ?? {
      replies: [],
      sameReplies: 0,
      prompt: 0,
      askedAnew: true,
      modelError: 0,
      modelErrors: 0,
      answered: false,
      compactions: 0,
      quickCompactions: 0,
      sinceCompaction: QUICK_STEPS,
      brief: null,
      steps: 0,
    };
  }

  /** The signals of one moment end with it. */
  next(): void {
    this.#x[SIGNAL.chant] = this.#x[SIGNAL.handedDown] = this.#x[SIGNAL.opinion] = 0;
  }

  /** The prompt that follows a compaction is its summary, and asks for nothing. */
  get justCompacted(): boolean {
    return this.state.sinceCompaction === 0;
  }

  prompt(text: string, request: boolean, brief: boolean): void {
    const { state } = this;
    const hash = shapeOf(text);
    state.askedAnew ||= hash !== state.prompt;
    state.prompt = hash;
    state.brief = brief && state.steps === 0 ? text.slice(0, 4 * COMPARED_LENGTH) : null;
    if (request) state.compactions = 0;
    this.#write();
  }

  say(text: string, thinking: boolean): void {
    const { state } = this;
    this.#x[SIGNAL.chant] = counted(chantOf(text));
    if (thinking) return;
    const reply = text.slice(0, COMPARED_LENGTH);
    const least = state.askedAnew ? SAME_REPLY.asked : SAME_REPLY.unasked;
    state.sameReplies = state.replies.some((old) => likeness(old, reply) >= least) ? state.sameReplies + 1 : 0;
    this.#x[SIGNAL.saysWaiting] = +(state.sameReplies > 0 && WAITING.test(reply));
    if (state.replies.push(reply) > REPLIES_KEPT) state.replies.shift();
    if (state.answered) state.modelErrors = 0;
    if (state.askedAnew && !this.justCompacted) state.quickCompactions = 0;
    state.askedAnew = false;
    state.answered = true;
    this.#write();
  }

  modelError(text: string, retried: boolean): void {
    const { state } = this;
    const hash = shapeOf(text);
    state.modelErrors = (hash === state.modelError ? 1 : 0.5) * state.modelErrors + (retried ? RETRIED : 1);
    state.modelError = hash;
    state.answered = false;
    this.#write();
  }

  compaction(): void {
    const { state } = this;
    state.compactions++;
    state.quickCompactions = state.sinceCompaction < QUICK_STEPS ? state.quickCompactions + 1 : 0;
    state.sinceCompaction = 0;
    this.#write();
  }

  delegation(brief: string): void {
    const { state } = this;
    if (state.brief === null || state.steps > TOKEN_STEPS) return;
    this.#x[SIGNAL.handedDown] = +(likeness(state.brief, brief.slice(0, 4 * COMPARED_LENGTH)) >= SAME_BRIEF);
  }

  step(changed: boolean): void {
    const { state } = this;
    state.steps++;
    state.replies.length = state.sameReplies = state.modelErrors = 0;
    if (++state.sinceCompaction >= QUICK_STEPS) state.quickCompactions = 0;
    if (changed) state.compactions = state.quickCompactions = 0;
    this.#write();
  }

  #write(): void {
    const { state } = this;
    this.#x[SIGNAL.sameReplies] = counted(state.sameReplies);
    this.#x[SIGNAL.modelErrors] = counted(state.modelErrors);
    this.#x[SIGNAL.compactions] = counted(state.compactions);
    this.#x[SIGNAL.quickCompactions] = counted(state.quickCompactions);
  }
}
