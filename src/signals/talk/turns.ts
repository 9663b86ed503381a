/** Follows the conversation, and links each complaint to the earlier ones about the same thing. */
import type { Step } from "../../facts/facts.ts";
import { SIGNAL } from "../signals.ts";
import { AGENT } from "./agent-cues.ts";
import { type ComplaintWeights, type Features, type LeadUp, readAnswer, readPrompt, weigh } from "./complaint.ts";
import { PERSON } from "./person-cues.ts";
import { overlap } from "./words.ts";

/** A prompt of a person's, and what the agent did about it. */
export interface Exchange {
  /** The start of what the person typed or, failing that, pasted. */
  gist: string;
  /** The step that it follows. */
  after: number;
  /** That it is a complaint. The agent's answer revises it. */
  logOdds: number;
  cues: number;
  answerCues: number;
  answered: boolean;
  topic: number[];
  answerTopic: number[];
  pasted: number[];
  error: number;
  steps: number;
  tokens: number | null;
  /** Files that the agent went to first, and files that it edited. */
  opened: string[];
  edited: string[];
  /** The start of the agent's last words. */
  claim: string;
  /** What its words and its paste have in common with those of the latest exchange. */
  likeness: { words: number; paste: number };
  /** How likely it is to be about the same thing as the latest exchange, from 0 to 1. */
  link: number;
}

export interface TurnsState {
  /** Oldest first. */
  exchanges: Exchange[];
  /** The complaints among the exchanges that are no longer kept. */
  pastComplaints?: number;
  lead: LeadUp;
  /** The latest prompt was a program's, so the latest exchange is over. */
  automatic: boolean;
}

/** Told of what the recogniser reads: for training it. */
export type OnFeatures = (features: Features, part: "prompt" | "answer") => void;

const KEPT = 8;
const GIST_LENGTH = 160;
const FILES_KEPT = 12;
/** Going back to a file says something only at the start of a turn. */
const OPENING_STEPS = 6;
/** Each exchange further back counts this much less. */
const FADE = 0.7;
/** Two complaints in a row are often about one thing, though they share no word. */
const LINK = { least: 0.25, file: 0.3 };
/** A prompt of at most this many characters that only urges the agent on is no new request. */
const NUDGE_LENGTH = 40;

/** In log-odds. The agent's answer is about to say more, so only a plain complaint counts in full before it. */
const BENEFIT_OF_DOUBT = 1.5;

const STILL = PERSON.bit("still") | PERSON.bit("unchanged") | PERSON.bit("again");
const URGING = STILL | PERSON.bit("onward");

export const chanceOf = ({ logOdds }: Pick<Exchange, "logOdds">): number => 1 / (1 + Math.exp(-logOdds));
/** Evidence multiplies, so chances enter the score as logarithms. `floor` is the chance below which all are alike. */
const logOf = (chance: number, floor: number): number => Math.log(1 + chance / floor);

const freshLead = (first: boolean, worked: boolean): LeadUp => ({
  first,
  worked,
  interrupted: false,
  refused: false,
  edited: false,
  called: false,
  asked: false,
  shipped: false,
});

function note(files: string[], path: string): boolean {
  return files.length < FILES_KEPT && !files.includes(path) && files.push(path) > 0;
}

export class Turns {
  readonly state: TurnsState;
  onFeatures: OnFeatures | undefined;
  readonly #recogniser: ComplaintWeights;
  readonly #x: Float64Array;

  /** It writes its signals to `x`. */
  constructor(recogniser: ComplaintWeights, x: Float64Array, state?: TurnsState) {
    this.#recogniser = recogniser;
    this.#x = x;
    this.state = (state && structuredClone(state)) ?? { exchanges: [], lead: freshLead(true, false), automatic: false };
    this.#measure();
  }

  get current(): Exchange | undefined {
    return this.state.automatic ? undefined : this.state.exchanges.at(-1);
  }

  /** How many prompts were more likely a complaint than not. */
  get complaints(): number {
    const { exchanges, pastComplaints = 0 } = this.state;
    return pastComplaints + exchanges.filter(({ logOdds }) => logOdds > 0).length;
  }

  /** Returns whether the prompt asks for something, as opposed to urging the agent on. */
  prompt(text: string, after: number, brief: boolean): boolean {
    const { state } = this;
    const { lead, exchanges } = state;
    const prompt = readPrompt(text, lead);
    const { typed, cues, topic, pasted, error } = prompt;
    this.onFeatures?.(prompt, "prompt");
    state.lead = freshLead(false, lead.worked);
    state.automatic = brief || (typed === "" && pasted.length === 0);
    if (!state.automatic) {
      // A prompt that was sent again before the agent did anything is one prompt.
      const last = exchanges.at(-1);
      if (last && !last.answered && last.steps === 0) exchanges.pop();
      exchanges.push({
        gist: (typed || prompt.errorText || text).trimStart().slice(0, GIST_LENGTH),
        after,
        logOdds: weigh(this.#recogniser, prompt),
        cues,
        answerCues: 0,
        answered: false,
        topic,
        answerTopic: [],
        pasted,
        error,
        steps: 0,
        tokens: null,
        opened: [],
        edited: [],
        claim: "",
        likeness: { words: 0, paste: 0 },
        link: 1,
      });
      if (exchanges.length > KEPT && exchanges.shift()!.logOdds > 0)
        state.pastComplaints = (state.pastComplaints ?? 0) + 1;
      this.#compare();
    }
    this.#measure();
    return !(text.length <= NUDGE_LENGTH && (cues & URGING) !== 0 && topic.length <= 2);
  }

  /** The agent's words. Returns whether they were its first since the prompt. */
  say(text: string): boolean {
    const { current } = this;
    this.state.lead.asked = text.includes("?", text.length - GIST_LENGTH);
    if (!current) return false;
    current.claim = text.slice(0, GIST_LENGTH);
    if (current.answered) return false;
    const answer = readAnswer(text);
    this.onFeatures?.(answer, "answer");
    current.answered = true;
    current.logOdds += weigh(this.#recogniser, answer);
    current.answerCues = answer.cues;
    current.answerTopic = answer.topic;
    this.#compare();
    this.#measure();
    return true;
  }

  step({ status, files, commands, tokens }: Step): void {
    const { current } = this;
    const { lead } = this.state;
    lead.called = true;
    lead.asked = false;
    lead.refused ||= status === "refused";
    lead.shipped ||= commands.some(({ effect }) => effect === "commit" || effect === "push");
    if (current && ++current.steps === 1) this.#measure();
    if (current && tokens !== undefined) current.tokens = (current.tokens ?? 0) + tokens;
    for (const { path, action, place } of files) {
      if (place === "scratch" || path === ".") continue;
      if (action !== "read") lead.edited = lead.worked = true;
      if (!current) continue;
      if (action !== "read") note(current.edited, path);
      if (current.steps <= OPENING_STEPS && note(current.opened, path)) this.#measure();
    }
  }

  /** Compares the words of the latest exchange with those of the earlier ones. */
  #compare(): void {
    const { exchanges } = this.state;
    const now = exchanges.at(-1)!;
    const subject = [...now.topic, ...now.answerTopic];
    for (const old of exchanges) {
      if (old === now) break;
      old.likeness = {
        words: overlap(now.topic, old.topic, 2) + overlap(subject, [...old.topic, ...old.answerTopic], 4),
        paste: now.error !== 0 && now.error === old.error ? 1 : overlap(now.pasted, old.pasted, 1),
      };
    }
  }

  #measure(): void {
    const x = this.#x;
    const now = this.current;
    const { exchanges } = this.state;
    x.fill(0, SIGNAL.complaint, SIGNAL.unattended);
    x[SIGNAL.unattended] = +(exchanges.length < 2);
    if (!now) return;
    let linked = 0;
    for (let at = exchanges.length - 2, weight = 1; at >= 0; at--, weight *= FADE) {
      const old = exchanges[at]!;
      const { words, paste } = old.likeness;
      const reopened = +old.edited.some((path) => now.opened.includes(path));
      old.link = Math.min(1, LINK.least + words + paste + LINK.file * reopened);
      linked += weight * chanceOf(old) * old.link;
      x[SIGNAL.samePaste] = Math.max(x[SIGNAL.samePaste]!, weight * paste);
    }
    const unheard = !now.answered && now.steps === 0;
    x[SIGNAL.complaint] = logOf(chanceOf({ logOdds: now.logOdds - (unheard ? BENEFIT_OF_DOUBT : 0) }), 0.02);
    x[SIGNAL.sameComplaint] = logOf(linked, 0.05);
    x[SIGNAL.saysStill] = +((now.cues & STILL) !== 0);
    x[SIGNAL.admitsStill] = +((now.answerCues & AGENT.bit("persists")) !== 0);
  }
}
