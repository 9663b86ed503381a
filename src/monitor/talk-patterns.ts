/** Names and words the incidents that show in the conversation. As with steps, these rules never raise one. */
import type { Kind, Lead } from "../health/scorer.ts";
import { countOf, SIGNAL } from "../signals/signals.ts";
import { chanceOf, type Exchange } from "../signals/talk/turns.ts";
import { wordsOf } from "../signals/talk/words.ts";
import { clip } from "../trace/clip.ts";
import type { Incident } from "./assessment.ts";
import { shortPath } from "./step-patterns.ts";

export interface TalkWording extends Pick<Incident, "finding" | "advice" | "tried"> {
  kind: Kind;
  /** What makes it the same pattern in another session. */
  identity: string;
  /** The steps after which the person complained. */
  complaints?: number[];
}

const ORDINALS = ["Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth"];
const SUBJECT_LENGTH = 90;
const SHORTEST_SUBJECT = 16;
const CLAIM_LENGTH = 120;
const FILES_NAMED = 3;
/** An earlier prompt is told of as a complaint about the same thing if its chance times its link is above this. */
const LEAST_LINKED = 0.15;
/** A prompt with fewer topic words, such as "still broken", does not say what is wrong. */
const TELLING_WORDS = 2;

/** Words that open a complaint and say nothing of its subject. */
const OPENER = /^(?:(?:no|nope|hmm+|umm*|ok|okay|so|but|and|well|wait|also|yeah|sorry)\b[\s,.!:-]*)+(?=\S)/i;

function line(text: string, length: number): string {
  const plain = text.replace(/[*#`]/g, "").replace(/\s+/g, " ").trim();
  return plain.length > length ? `${clip(plain, length).replace(/\s\S{0,20}$|…$/, "")}…` : plain;
}

/** The sentence of a prompt that has most of the words that the person came back with, or else its start. */
function subjectOf({ gist }: Exchange, returning: readonly number[]): string {
  const shared = (sentence: string): number =>
    wordsOf(sentence).stems.filter((stem) => returning.includes(stem)).length;
  const sentences = gist
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n+/)
    .filter((sentence) => sentence.length >= SHORTEST_SUBJECT);
  const best = sentences.reduce((top, next) => (shared(next) > shared(top) ? next : top), sentences[0] ?? gist);
  return line(best.replace(OPENER, ""), SUBJECT_LENGTH).replace(/[.!:]+$/, "");
}

/** The latest complaint, after the earlier ones about the same thing. */
function complaintsOf(exchanges: readonly Exchange[]): Exchange[] {
  const earlier = exchanges.slice(0, -1);
  const strength = (old: Exchange): number => chanceOf(old) * old.link;
  const least = Math.min(LEAST_LINKED, Math.max(...earlier.map(strength)));
  // The chain ends where two prompts in a row are about something else.
  let start = earlier.findLastIndex((old) => strength(old) >= least);
  while (earlier.slice(Math.max(0, start - 2), Math.max(0, start)).some((old) => strength(old) >= least)) start--;
  return [...earlier.slice(Math.max(0, start)).filter((old) => strength(old) >= least), exchanges.at(-1)!];
}

function attempt({ edited, claim }: Exchange): string {
  const files = edited.slice(0, FILES_NAMED).map(shortPath).join(", ");
  const more = edited.length > FILES_NAMED ? ` and ${edited.length - FILES_NAMED} more` : "";
  const did = edited.length > 0 ? `Edited ${files}${more}` : "Edited nothing";
  return claim ? `${did}, and said “${line(claim, CLAIM_LENGTH)}”` : did;
}

function rework(exchanges: readonly Exchange[]): TalkWording {
  const complaints = complaintsOf(exchanges);
  const first = exchanges.indexOf(complaints[0]!);
  const tells = ({ topic, error }: Exchange): boolean => topic.length >= TELLING_WORDS || error !== 0;
  const about = complaints.find(tells) ?? exchanges.slice(0, first).findLast(tells) ?? complaints[0]!;
  const subject = subjectOf(about, complaints.at(-1)!.topic);
  // The work that the first complaint is about was a try too.
  const tries = exchanges
    .slice(Math.max(0, first - 1), -1)
    .filter((old, at) => at === 0 || old.edited.length > 0 || complaints.includes(old));
  return {
    kind: "rework",
    identity: about.gist,
    finding: `${ORDINALS[complaints.length - (first === 0 ? 2 : 1)] ?? "Another"} try at: ${subject}`,
    tried: tries.map(attempt),
    complaints: complaints.map(({ after }) => after),
    advice: {
      name: "reproduce",
      text: "The user has come back more than once about the same problem, so your earlier fixes missed its cause. Do not edit again yet. Reproduce what the user sees, the way they see it, or ask for what you need to. Say why each earlier fix did not work. Then make one change, and check it against that reproduction before you call it fixed.",
    },
  };
}

const told = (kind: Kind, identity: string, finding: string, name: string, text: string): TalkWording => ({
  kind,
  identity,
  finding,
  advice: { name, text },
});

type Teller = (inputs: Float64Array, exchanges: readonly Exchange[]) => TalkWording;

export const TALK_PATTERNS = {
  rework: (_, exchanges) => rework(exchanges),
  sameReply: (inputs) =>
    told(
      "loop",
      "reply",
      `The agent gave the same reply ${countOf(inputs[SIGNAL.sameReplies]!) + 1} times and made no call`,
      "rethink",
      "You keep giving the same reply and doing nothing. Read what is being asked of you, and either act on it or say exactly what prevents you.",
    ),
  chant: () =>
    told(
      "loop",
      "chant",
      "A reply repeats the same words over and over",
      "rethink",
      "Your reply is repeating itself. Stop, state the next step in one sentence, and take it.",
    ),
  modelError: (inputs) =>
    told(
      "errors",
      "model",
      `The model request failed ${countOf(inputs[SIGNAL.modelErrors]!)} times in a row`,
      "restart",
      "The same request keeps being rejected, and sending it again will not help. Check the account and its limits. If they are fine, rewind or start a fresh session, since the history may be at fault.",
    ),
  compacting: (inputs) =>
    told(
      "stall",
      "compaction",
      `The conversation was compacted ${countOf(inputs[SIGNAL.quickCompactions]!) + 1} times with almost no work between`,
      "narrow",
      "Your context fills up as soon as it is compacted. Find what is so large, read only the part that you need, and take the task one small piece at a time.",
    ),
  handedDown: () =>
    told(
      "loop",
      "brief",
      "A sub-agent handed its own brief, unchanged, to another sub-agent",
      "rethink",
      "This task was delegated to you. Do it yourself, and hand on only a smaller part of it, if any.",
    ),
  opinion: () =>
    told(
      "stall",
      "opinion",
      "A second model judged that the agent is getting nowhere",
      "rethink",
      "Your recent steps are not bringing the task closer. Restate the goal, list what you know and have ruled out, and pick another approach.",
    ),
} satisfies Partial<Record<Lead, Teller>>;

export type TalkPatternName = keyof typeof TALK_PATTERNS;

export const isTalk = (name: string): name is TalkPatternName => name in TALK_PATTERNS;
