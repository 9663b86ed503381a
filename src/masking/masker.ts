import { withoutColour } from "../trace/errors.ts";
import { asText, isObject } from "../trace/json.ts";
import { isAnswerSecret, isSecretField } from "./assigned.ts";
import { NAMED_SECRET, type Secret, withoutOverlaps } from "./finding.ts";
import { Homes } from "./homes.ts";
import { KnownSecrets, type Remembered } from "./known.ts";
import { tellingOf } from "./names.ts";
import { findSecrets, maskOf, maskSecrets, skimSecrets } from "./secrets.ts";
import { asksForSecrets, generatedWords } from "./skim.ts";

const HOME_PATH = "home path";
/** The word that an ellipsis cuts. It may be half a secret. In scripts without spaces, any letter ends a word. */
const IN_WORD = String.raw`[^\s\x60\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]`;
const CUT_WORD = new RegExp(`(?<!${IN_WORD})${IN_WORD}+…`, "gu");
/** An output of one word, with the line number that a file reader puts before it. */
const LONE_VALUE = /^\s*(?:1[→\t])?(\S+)\s*$/;
const LONGEST_ANSWER = 400;
const LONGEST_SECRETS_FILE = 16_000;
const FIELD_WORDS = /\b(?:field|input|text ?box)\b/gi;
const FLAG = /^--?[\w-]{1,60}$/;
/** In a map of secrets or credentials, these fields say whose they are. */
const DESCRIBES = /(?:user|name|login|email|host|id|type|url|description)$/i;

/** What a masker has learned, as data. It holds the secrets themselves. */
export interface MaskerMemory {
  secrets: Remembered[];
  users: string[];
}

/**
 * Masks likely secrets and home folders in all that leaves the machine. It remembers what it has seen, so a password
 * that stood once after `PASSWORD=` is also masked where it stands alone. For a whole session, use `maskerFor`.
 *
 * @example
 * const masker = new Masker();
 * masker.learn({ passphrase: "swordfish" });
 * masker.text("./unlock swordfish"); // "./unlock [masked password or key]"
 */
export class Masker {
  /** How many were masked, by kind. */
  readonly counts = new Map<string, number>();
  readonly #known = new KnownSecrets();
  readonly #homes: Homes;

  /** `home` takes the place of every home folder. The default is `~`. */
  constructor(home?: string) {
    this.#homes = new Homes(home);
  }

  /** Remembers the secrets and home folders in a text or in parsed JSON, for the texts that are yet to be masked. */
  learn(value: unknown): void {
    this.#walk(value, "", (text, isSecret) => {
      if (isSecret) this.#known.add(NAMED_SECRET, text);
      this.#find(text);
      this.#homes.learn(text);
      return text;
    });
  }

  /** As `learn`, for a step. A lone value that answers `gh auth token` or `cat password.txt` is a secret too. */
  learnStep({ name, input, output, said }: { name: string; input: unknown; output: string; said?: string }): void {
    this.learn({ input, output, said });
    this.#learnAnswer(name, input, output);
  }

  /** As `learn`, but faster. It leaves out home folders and keys of a known format, which are recognised anywhere. */
  skim(value: unknown): void {
    this.#walk(value, "", (text, isSecret) => {
      if (isSecret) this.#known.add(NAMED_SECRET, text);
      else this.#find(text, skimSecrets);
      return text;
    });
  }

  /** Skims what a step printed. The start of it is searched in full if the call itself asks for secrets. */
  skimResult({ name, input, output, label }: { name: string; input: unknown; output: string; label: string }): void {
    this.skim(output);
    if (asksForSecrets(label)) this.#find(output.slice(0, LONGEST_SECRETS_FILE));
    this.#learnAnswer(name, input, output);
  }

  /** Rises when a secret is learned. Texts that were masked before may hold it: see `again`. */
  get learned(): number {
    return this.#known.size;
  }

  get memory(): MaskerMemory {
    return { secrets: this.#known.all, users: [...this.#homes.users] };
  }

  /** Adds what another masker had learned. */
  recall({ secrets, users }: MaskerMemory): this {
    for (const secret of secrets) this.#known.insert(secret);
    for (const user of users) this.#homes.users.add(user);
    return this;
  }

  /** Masks, in a text that was masked before, the secrets learned since and any word that looks generated. */
  again(text: string): string {
    return maskSecrets(text, withoutOverlaps([...this.#known.find(text, false), ...generatedWords(text)]));
  }

  /** Masks a whole text. Cut it to length afterwards, never before. */
  text(text: string): string {
    return this.#mask(text, false);
  }

  /** Masks a text that quotes what the analysis has clipped, perhaps within a secret: a title, a label, a finding. */
  clipped(text: string): string {
    return this.#mask(withoutColour(text), true).replace(CUT_WORD, (word) => (word.endsWith("]…") ? word : "…"));
  }

  /** A copy of parsed JSON with every string and key masked, by its content and by the name of its field. */
  deep<Value>(value: Value): Value {
    return this.#walk(value, "", (text, isSecret) => {
      if (!isSecret) return this.text(text);
      this.#known.add(NAMED_SECRET, text);
      this.#count(NAMED_SECRET);
      return maskOf(NAMED_SECRET);
    });
  }

  #learnAnswer(name: string, input: unknown, output: string): void {
    const answer = output.length > LONGEST_ANSWER ? undefined : LONE_VALUE.exec(output)?.[1];
    if (answer && isAnswerSecret(`${name} ${asText(input).slice(0, LONGEST_ANSWER)}`, answer)) {
      this.#known.add(NAMED_SECRET, answer);
    }
  }

  #find(text: string, find = findSecrets): Secret[] {
    const secrets = find(text);
    for (const { kind, start, end } of secrets) this.#known.add(kind, text.slice(start, end));
    return secrets;
  }

  #mask(text: string, clipped: boolean): string {
    const secrets = withoutOverlaps([...this.#find(text), ...this.#known.find(text, clipped)]);
    for (const { kind } of secrets) this.#count(kind);
    return this.#homes.mask(maskSecrets(text, secrets), () => this.#count(HOME_PATH));
  }

  /** `name` is the field or flag that holds the value. */
  #walk<Value>(value: Value, name: string, visit: (text: string, isSecret: boolean) => string): Value {
    if (typeof value === "string") return visit(value, isSecretField(name, value)) as Value;
    if (typeof value === "number") {
      return (isSecretField(name, String(value)) ? visit(String(value), true) : value) as Value;
    }
    if (Array.isArray(value)) {
      // A flag names the argument after it, and the first of a pair names the second.
      const namesNext = (item: unknown): item is string =>
        typeof item === "string" && (FLAG.test(item) || (value.length === 2 && /^[\w-]{1,60}$/.test(item) && !name));
      return value.map((item, at) => this.#walk(item, namesNext(value[at - 1]) ? value[at - 1] : name, visit)) as Value;
    }
    if (!isObject(value)) return value;
    // Headers, environments and the fields of a form come as {name, value}; a browser tool types {element, text}.
    const label = [value.name, value.key, value.element, value.selector, value.label].find(
      (each) => typeof each === "string" && tellingOf(each.replace(FIELD_WORDS, "")),
    ) as string | undefined;
    const holdsSecrets = /^(?:password|secret)$/.test(tellingOf(name) ?? "");
    const nameOf = (key: string): string => {
      if (label && /^(?:value|text)$/i.test(key)) return label.replace(FIELD_WORDS, "");
      if (!holdsSecrets || DESCRIBES.test(key)) return key;
      return /^pass$/i.test(key) ? "password" : tellingOf(key) ? key : "secret";
    };
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [visit(key, false), this.#walk(item, nameOf(key), visit)]),
    ) as Value;
  }

  #count(kind: string): void {
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
  }
}

/** Masks likely secrets and home folders in one text. */
export function maskText(text: string): string {
  return new Masker().text(text);
}
