/** Recognises a complaint: a prompt that says that the agent's work is wrong, or still fails. */
import { errorLine } from "../../trace/errors.ts";
import { shapeOf } from "../fingerprint.ts";
import { clipped } from "../texts.ts";
import { AGENT, COMMON } from "./agent-cues.ts";
import { PERSON } from "./person-cues.ts";
import { hashOf, joined, type Lexicon, wordsOf } from "./words.ts";

/** A logistic regression on features that are present or not: `features[i]`, a hash, adds `weights[i]` hundredths. */
export interface ComplaintWeights {
  features: number[];
  weights: number[];
}

/** What is noticed in a text. `traits` hold in any language; `phrases` are its own words and pairs of words. */
export interface Features {
  traits: number[];
  phrases: number[];
}

export interface Utterance extends Features {
  /** Bits of the lexicon's groups. */
  cues: number;
  /** The stems of the words that say what it is about. */
  topic: number[];
}

export interface Prompt extends Utterance {
  /** What the person typed, without what they pasted. Empty for a prompt that a program made. */
  typed: string;
  /** Hashes of the pasted lines. */
  pasted: number[];
  /** The pasted error's line, and its hash or 0. */
  errorText: string | undefined;
  error: number;
}

/** What led up to a prompt. */
export interface LeadUp {
  first: boolean;
  interrupted: boolean;
  refused: boolean;
  edited: boolean;
  /** The agent has edited something in this session. */
  worked: boolean;
  called: boolean;
  /** The agent's last words were a question. */
  asked: boolean;
  /** The turn before committed or pushed. */
  shipped: boolean;
}

const FEATURE_BITS = 0xfffff;
const ENDS = 1200;
const TYPED_HEAD = 400;
const TYPED_TAIL = 200;
const ANSWER_LENGTH = 240;
const OPENING_WORDS = 3;
const PHRASE_WORDS = 40;
const TOPIC_KEPT = 40;
const LENGTHS = [3, 8, 20, 50];

const SLASH_COMMAND = /^\/[\w:-]+(?:\s+|$)/;
const ARGUMENTS = /<command-args>([^<]*)/;
/** Context that an editor or an app puts before what the person wrote: the open file, a picture, instructions. */
const CONTEXT = /^\s*<((?:ide|system|image|additional|attached)[\w-]*)[^>]*>[\s\S]*?<\/\1>/;
const REQUEST_HEADING = "\n## My request";
/** Skills and plans have a title. One that names an error was pasted from a development server's page. */
const TITLED = /^"?#{1,3} (?![\w ]*Error)/;
/** Notifications, hook feedback, summaries, skills and plans: tagged, titled, or announced by the agent's own program. */
const MACHINE_MADE = [
  TITLED,
  /^(?:<[a-z][\w-]*[ >]|---\n|\[(?:SYSTEM|Driftwatch|cron|scheduled|heartbeat))/i,
  /^(?:\w+ hook (?:feedback|blocking)|This session is being continued|Base directory for this skill)/,
  /^(?:Implement the following plan|Caveat: The messages|Another language model started)/,
];
const PICTURE = /\[image|\.png\b/i;
const SHOUT = /[!?！？]{2}|\b(?:NOT|STILL|NO|WHY|STOP|NEVER|DON'?T|SAME)\b/;
const IDENTIFIER = /[a-z][A-Z][a-z]|[a-z]_[a-z]|\w\(\)/g;
const SIGNS = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[\d{}[\]()<>=/\\|_:;$#*+]/.test(String.fromCharCode(code)),
);
/** Box-drawing characters and dingbats, of which terminals make tables and prompts. */
const BOX = { first: 0x2500, last: 0x27bf };
const LINE_START = 80;
/** A shorter line, such as a closing brace, is in any paste. */
const TELLING_LINE = 8;
const SET_OFF = /^(?:\s\s|[\t>❯$])/;
/** A line with more digits and signs than this share is output or code. */
const MOST_SIGNS = 0.12;

export const trait = (name: string): number => hashOf(name) & FEATURE_BITS;

let common: Set<number> | undefined;

function topicOf(stems: number[]): number[] {
  common ??= new Set(wordsOf(COMMON).stems);
  const topic: number[] = [];
  for (const stem of stems) {
    if (stem !== 0 && topic.length < TOPIC_KEPT && !common.has(stem) && !topic.includes(stem)) topic.push(stem);
  }
  return topic;
}

/** One who speaks: their lexicon, and the traits for each of its groups, anywhere in a text and at its opening. */
interface Speaker {
  lexicon: Lexicon<string>;
  salt: number;
  says: number[];
  opens: number[];
}

const speakerOf = (name: string, lexicon: Lexicon<string>): Speaker => ({
  lexicon,
  salt: hashOf(name),
  says: lexicon.groups.map((group) => trait(`${name} ${group}`)),
  opens: lexicon.groups.map((group) => trait(`${name} opens ${group}`)),
});
const SPEAKERS = { person: speakerOf("person", PERSON), agent: speakerOf("agent", AGENT) };

function utterance(text: string, { lexicon, salt, says, opens }: Speaker): Utterance & { length: number } {
  const { words, stems } = wordsOf(text);
  const [cues, opening] = [lexicon.find(words), lexicon.find(words, OPENING_WORDS)];
  const traits: number[] = [];
  for (let bit = 0; bit < says.length; bit++) {
    if (cues & (1 << bit)) traits.push(says[bit]!);
    if (opening & (1 << bit)) traits.push(opens[bit]!);
  }
  const phrases = new Set<number>();
  for (let at = 0, before = salt; at < words.length && at < PHRASE_WORDS; at++) {
    const word = joined(salt, words[at]!);
    phrases.add(word & FEATURE_BITS).add(joined(before, word) & FEATURE_BITS);
    before = word;
  }
  return { traits, phrases: [...phrases], cues, topic: topicOf(stems), length: words.length };
}

function isOutput(line: string): boolean {
  const length = Math.min(line.length, LINE_START);
  let signs = 0;
  for (let at = 0; at < length; at++) {
    const code = line.charCodeAt(at);
    signs += code < SIGNS.length ? SIGNS[code]! : +(code >= BOX.first && code <= BOX.last);
  }
  return signs > 2 + MOST_SIGNS * length || SET_OFF.test(line);
}

/** Parts what a person typed from what they pasted or quoted. */
function unpaste(text: string): { typed: string; pasted: string[] } {
  const [typed, pasted]: [string[], string[]] = [[], []];
  let fenced = false;
  for (const line of text.split("\n")) {
    if (line.startsWith("```")) fenced = !fenced;
    else if (line.trim() !== "") (fenced || isOutput(line) ? pasted : typed).push(line);
  }
  return { typed: clipped(typed.join("\n"), TYPED_HEAD, TYPED_TAIL), pasted };
}

const lineHash = (line: string): number => shapeOf(line.slice(0, LINE_START)) >>> 2;

function addTraits<Flags extends object>(flags: Flags, traits: number[]): void {
  for (const name in flags) if (flags[name]) traits.push(trait(name));
}

/** A prompt without the context that a program put before it. */
function unwrapped(whole: string): string {
  const heading = whole.indexOf(REQUEST_HEADING);
  let text = heading < 0 ? whole : whole.slice(whole.indexOf(":", heading) + 1);
  for (let context = CONTEXT.exec(text); context; context = CONTEXT.exec(text)) text = text.slice(context[0].length);
  return text;
}

export function readPrompt(whole: string, lead: LeadUp): Prompt {
  const short = clipped(unwrapped(whole), ENDS, ENDS).trim();
  const text = ARGUMENTS.exec(short)?.[1]?.trim() || short.replace(SLASH_COMMAND, "");
  if (MACHINE_MADE.some((opening) => opening.test(text))) {
    const nothing = { phrases: [], cues: 0, topic: [], typed: "", pasted: [], errorText: undefined, error: 0 };
    return { traits: [trait("machine")], ...nothing };
  }
  const { typed, pasted } = unpaste(text);
  const { length, traits, phrases, cues, topic } = utterance(typed, SPEAKERS.person);
  const error = errorLine(text);
  const flags = {
    person: true,
    error: error !== undefined,
    pasted: pasted.length > 0,
    onlyPasted: pasted.length > 0 && length < LENGTHS[1]!,
    picture: PICTURE.test(clipped(whole, ENDS, ENDS)),
    shout: SHOUT.test(typed),
    // Reviews by others name code; people name what they see.
    code: (typed.match(IDENTIFIER)?.length ?? 0) >= 2,
    impersonal: length >= LENGTHS[2]! && !(cues & PERSON.bit("personal")),
    question: /[?？]/.test(typed),
  };
  addTraits(lead, traits);
  addTraits(flags, traits);
  traits.push(trait(`length ${LENGTHS.filter((least) => length >= least).length}`));
  const lines = pasted.slice(-TOPIC_KEPT).filter((line) => line.trim().length >= TELLING_LINE);
  return {
    traits,
    phrases,
    cues,
    topic,
    typed,
    pasted: [...new Set(lines.map(lineHash))],
    errorText: error,
    error: error === undefined ? 0 : lineHash(error),
  };
}

/** Reads the agent's first words after a prompt. */
export function readAnswer(text: string): Utterance {
  const answer = utterance(text.slice(0, ANSWER_LENGTH), SPEAKERS.agent);
  answer.traits.push(trait("answered"));
  return answer;
}

const tables = new WeakMap<ComplaintWeights, Map<number, number>>();

/** The log-odds that a text's features add. */
export function weigh(recogniser: ComplaintWeights, { traits, phrases }: Features): number {
  let table = tables.get(recogniser);
  if (!table) {
    table = new Map(recogniser.features.map((feature, at) => [feature, recogniser.weights[at]!]));
    tables.set(recogniser, table);
  }
  let total = 0;
  for (const feature of traits) total += table.get(feature) ?? 0;
  for (const feature of phrases) total += table.get(feature) ?? 0;
  return total / 100;
}
