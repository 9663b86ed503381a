import { isObject } from "./json.ts";
import { findSecrets, isSecretField, MASKS, maskOf, maskSecrets } from "./secrets.ts";

const USER = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{N}_.@-]{0,62}[\p{L}\p{N}_])?`;
/** Not within a longer path or a URL, but after an escape, a compiler's flag or a diff's `a`. */
const PATH_START = String.raw`(?:(?<![\w.~)\]}-])|(?<=\\[nrt]|\s-[A-Za-z]|\s[ab]))`;
const HOME = new RegExp(
  [
    `${PATH_START}(?:(?:/mnt/[a-z]|/[a-z]|/var|/System/Volumes/Data)?/(?:home|Users)/${USER}|/root(?=/))`,
    String.raw`\b[A-Za-z]:(?:\\{1,4}|/)[Uu]sers(?:\\{1,4}|/)${USER}(?:(?: ${USER}){1,2}(?=[\\/]))?`,
    // Claude Code names a project's folder after its path, with dashes for slashes.
    String.raw`(?<=[/\\])(?:[A-Z]-)?-(?:home|Users)-[\p{L}\p{N}]{1,64}`,
  ].join("|"),
  "gu",
);

/** A secret is remembered only if it is unlikely to be an ordinary word or number too. */
const MEMORABLE = /^(?=.*\d)(?=.*[A-Za-z])\S{8,200}$/;
/** A word with the punctuation of base64 and of paths inside it, and then one without. */
const WORDS = [/[\w+!@#$%^*~/-](?:[\w+!@#$%^*~/-]|\.(?=\w)){7,200}={0,2}/g, /[\w+!@#$%^*~-]{8,}/g];

/** A shorter value would match inside ordinary words. */
const SHORTEST_QUOTED = 4;

const HOME_PATH = "home path";
const NAMED_SECRET = "password or key";

/**
 * Masks likely secrets and home folders, and counts what it masked. It remembers the secrets that it has found, so a
 * password seen once after `PASSWORD=` is also masked where it later stands alone.
 */
export class Masker {
  /** How many were masked, by kind. */
  readonly counts = new Map<string, number>();
  private readonly known = new Map<string, string>();
  private readonly fieldValues = new Set<string>();

  text(text: string): string {
    const secrets = findSecrets(text);
    for (const { kind, start, end } of secrets) this.found(kind, text.slice(start, end));
    let masked = maskSecrets(text, secrets);
    for (const pattern of this.known.size > 0 ? WORDS : []) {
      masked = masked.replace(pattern, (word) => {
        const kind = this.known.get(word);
        return kind ? this.found(kind, word) : word;
      });
    }
    if (!/home|[Uu]sers|root/.test(masked)) return masked;
    return masked.replace(HOME, () => {
      this.count(HOME_PATH);
      return "~";
    });
  }

  /** Masks a short text that may quote a field of an input, already seen by `deep`, without the field's name. */
  quoting(text: string): string {
    let masked = this.text(text);
    for (const value of this.fieldValues) {
      if (!masked.includes(value)) continue;
      const hide = (part: string): string => part.replaceAll(value, () => this.found(NAMED_SECRET, value));
      masked = masked
        .split(MASKS)
        .map((part, at) => (at % 2 === 1 ? part : hide(part)))
        .join("");
    }
    return masked;
  }

  /** A copy of parsed JSON with every string and key masked. `name` is the field or flag that holds the value. */
  deep<Value>(value: Value, name = ""): Value {
    if (typeof value === "string" || typeof value === "number") {
      const secret = isSecretField(name, String(value)) && (typeof value === "string" || /pass/i.test(name));
      if (secret) {
        if (String(value).length >= SHORTEST_QUOTED) this.fieldValues.add(String(value));
        return this.found(NAMED_SECRET, String(value)) as Value;
      }
      return typeof value === "string" ? (this.text(value) as Value) : value;
    }
    if (Array.isArray(value)) {
      const flagBefore = (index: number): string | undefined => /^--[\w-]{1,60}$/.exec(value[index - 1])?.[0];
      return value.map((item, index) =>
        this.deep(item, (typeof value[index - 1] === "string" && flagBefore(index)) || name),
      ) as Value;
    }
    if (!isObject(value)) return value;
    // Headers and environments often come as lists of {name, value}.
    const label = value.name ?? value.key;
    const nameOf = (key: string): string => (key === "value" && typeof label === "string" ? label : key);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.deep(item, nameOf(key))]),
    ) as Value;
  }

  private found(kind: string, secret: string): string {
    if (MEMORABLE.test(secret)) this.known.set(secret, kind);
    this.count(kind);
    return maskOf(kind);
  }

  private count(kind: string): void {
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
  }
}

/** Masks likely secrets and home folders in one text. */
export function maskText(text: string): string {
  return new Masker().text(text);
}

/** Masks likely secrets and home folders anywhere in parsed JSON, such as a tool's input. */
export function maskDeep<Value>(value: Value): Value {
  return new Masker().deep(value);
}
