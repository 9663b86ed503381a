/** What a name says of the value beside it. A name is split into words, so `dbPasswordProd` and `API Key` are alike. */

import { clip } from "../trace/clip.ts";
import { Recent } from "../trace/recent.ts";

/**
 * - `password`: any value is a secret, even a plain word.
 * - `secret`: a value that looks generated or chosen is. Such words also name things in parsers and maps.
 * - `key`: a value that looks random or like a hash is. Whatever `openai_key` opens, it is more than the key of a map.
 * - `hint`: only a value that looks random is.
 */
export type Telling = "password" | "secret" | "key" | "hint";

const list = (words: string): string[] => words.split(/\s+/);

/** Long enough to count at the end of a longer word too, as in `PGPASSWORD` and `authtoken`. */
const PASSWORD_ENDINGS = list(`password passwd passphrase passcode mnemonic requirepass storepass keypass sshpass
  passwort kennwort wachtwoord contraseña contrasena senha hasło lösenord salasana heslo пароль`);
const SECRET_ENDINGS = list(`secret token credential apikey accesskey privatekey secretkey authkey masterkey licensekey
  authorization masterauth authtok securestring токен секрет`);
/** Scripts that put no space between words. */
const UNSPACED = /密码|密碼|口令|パスワード|비밀번호|密钥|令牌|トークン|シークレット|キー|토큰/;

const WORDS = new Map<string, Telling>([
  ...list("pwd pw pass passe psk pin").map((word) => [word, "password"] as const),
  ...list("auth bearer cookie cred salt pepper pat jwt otp totp hmac").map((word) => [word, "secret"] as const),
  ...list("key login authenticate signature sig seed dsn clave clé chave schlüssel ключ").map(
    (word) => [word, "hint"] as const,
  ),
]);

/** Before `key`, these make it a secret, or nothing of the kind. */
const SECRET_KEYS = new Set(
  list(`api access account private priv secret signing encryption master license licence subscription client app
    admin auth service shared deploy recovery unseal root write webhook activation product`),
);
const PLAIN_KEYS = new Set(list("cache public pub publishable idempotency partition sort foreign row object dedupe"));

/** After a telling word, these name something about the secret, and not the secret. */
const ABOUT = new Set(
  list(`id name file path dir url uri endpoint host type kind length len size count limit usage min max field label
    placeholder prompt error message text hint policy regex pattern expiry expires expiration ttl at version format
    prefix header env var ref arn provider method mode enabled required stdin input reset strength fingerprint
    store rate helper handle model domain backend hasher encoder validator algorithm class`),
);

const IDENTIFYING = new Set(
  list(`id uuid guid sha sha1 sha256 sha512 md5 hash digest checksum commit revision rev integrity etag fingerprint
    session request trace span kid public pub rsa ed25519 nonce h1`),
);

/** Every telling word holds one of these, and so does much else. The lookaheads skip the commonest false starts. */
const STEMS = [
  ...list(String.raw`pass(?!ed|ing|es) auth(?!ors?\b) pat(?!h|ch|te|i) sig(?!n[^a]|nal) pin(?!g) phrase`),
  ...[...PASSWORD_ENDINGS, ...SECRET_ENDINGS].filter((word) => !/pass|key|auth|cred|secret./.test(word)),
  ...[...WORDS.keys()].filter((word) => !/^(?:pass|auth|pat|sig|pin)/.test(word)),
  ...UNSPACED.source.split("|"),
];
const STEM = new RegExp(STEMS.join("|"), "iy");
export const NAME_CUES: ReadonlySet<string> = new Set(STEMS.map((stem) => stem.split("(")[0]!));

const LONGEST_NAME = 100;

/** @example wordsOf("AWS_secretAccessKeys2") // ["aws", "secret", "access", "key"] */
export function wordsOf(name: string): string[] {
  const words = name.slice(-LONGEST_NAME).match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}]+/gu) ?? [];
  return words.map((word) => word.toLowerCase().replace(/(?<=..[^s])s$/, ""));
}

function tellingOfWord(word: string, before: string | undefined): Telling | undefined {
  if (word === "key" && PLAIN_KEYS.has(before!)) return undefined;
  if (word === "key" && SECRET_KEYS.has(before!)) return "secret";
  if (word === "string" && before === "secure") return "password";
  if (word === "phrase" && /^(?:pass|seed|recovery|secret)$/.test(before!)) return "password";
  if (
    PASSWORD_ENDINGS.some((ending) => word.endsWith(ending)) ||
    /^(?:db|root|admin|user|bind)p(?:ass|wd?)$/.test(word)
  )
    return "password";
  if (SECRET_ENDINGS.some((ending) => word.endsWith(ending))) return "secret";
  if (UNSPACED.test(word)) return "password";
  return WORDS.get(word) ?? (word.endsWith("key") && word.length > 6 && word !== "pubkey" ? "hint" : undefined);
}

const STRENGTHS: (Telling | undefined)[] = [undefined, "hint", "key", "secret", "password"];

/** The same few names come again and again. */
const tellings = new Recent<Telling | null>(2000);

/** @example tellingOf("DB_PASSWORD_PRODUCTION") // "password" */
export function tellingOf(name: string): Telling | undefined {
  let telling = tellings.get(name);
  if (telling === undefined) {
    telling = judge(name) ?? null;
    if (name.length <= LONGEST_NAME) tellings.set(clip(name, LONGEST_NAME), telling);
  }
  return telling ?? undefined;
}

function judge(name: string): Telling | undefined {
  // The verdict of a test.
  if (name === "PASS") return "hint";
  const words = wordsOf(name);
  let strongest: Telling | undefined;
  for (const [at, word] of words.entries()) {
    let telling = tellingOfWord(word, words[at - 1]);
    const after = words.slice(at + 1);
    // `DB_PASS_STAGING` holds a password, and `passRate` does not.
    const unclear = /^p(?:ass|in)$/.test(word) && after.length > 0 && (at === 0 || name !== name.toUpperCase());
    if (telling && (unclear || after.some((later) => ABOUT.has(later)))) telling = "hint";
    if (STRENGTHS.indexOf(telling) > STRENGTHS.indexOf(strongest)) strongest = telling;
  }
  if (strongest === "hint") {
    // Vault calls a role's password its `secret_id`.
    if (words.at(-1) === "id") return words.at(-2) === "secret" ? "key" : undefined;
    const qualified = words.some((word, at) => word.endsWith("key") && (at > 0 || word !== "key"));
    return qualified && !ABOUT.has(words.at(-1)!) ? "key" : "hint";
  }
  // Tests pass, and versions are pinned.
  const vague = words.length === 1 && /^(?:pass|pin)$/.test(words[0]!);
  return vague ? "secret" : strongest;
}

/** Whether a name calls its value an id or a digest: `commit`, `requestId`. */
export function isIdentifying(name: string): boolean {
  return IDENTIFYING.has(name.toLowerCase()) || IDENTIFYING.has(wordsOf(name).at(-1)!);
}

/** A telling name where it stands in a text. */
export interface Mention {
  name: string;
  /** What it tells of values that are near it, but not assigned to it. */
  telling: Telling;
  start: number;
  end: number;
}

const NAME_CHARACTER = /[\p{L}\p{N}_-]/u;
/** A value in Latin letters can follow a word of an unspaced script at once. */
const NAME_REST = /[\w\u00c0-\u052f-]{0,60}/y;
const NAME_REACH = 40;
/** The word before a name can change its meaning: `API key`, `cache key`. */
const QUALIFIER = /\b(?!(?:from|with|by|for) )[A-Za-z]{2,12}[ .]$/;

/** The telling names of a text. `cues` are the places of its `NAME_CUES`, in order. */
export function* mentionsAt(text: string, cues: readonly number[]): Generator<Mention> {
  let end = 0;
  for (const at of cues) {
    STEM.lastIndex = at;
    const match = at >= end && STEM.exec(text);
    if (!match) continue;
    let start = match.index;
    while (start > Math.max(end, match.index - NAME_REACH) && NAME_CHARACTER.test(text[start - 1]!)) start--;
    NAME_REST.lastIndex = end = STEM.lastIndex;
    if (!UNSPACED.test(match[0]) && NAME_REST.test(text)) end = NAME_REST.lastIndex;
    const word = text.slice(start, end);
    const before = text.slice(Math.max(0, start - 14), start);
    const name = /^(?:key|phrase)s?$/i.test(word) ? (QUALIFIER.exec(before)?.[0] ?? "") + word : word;
    const telling = tellingOf(name);
    // A part of a path, a package or a branch says little of what comes next, and so does a word of many meanings.
    const vague = /\S\/$/.test(before) || /^(?:pass|pin|pat|pwd|PWD)$/.test(name);
    if (telling) yield { name, telling: vague ? "hint" : telling, start, end };
  }
}
