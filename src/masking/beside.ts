/** Finds the values that a telling word gives away, in any syntax: it needs only the word and the value's look. */

import { assignedSecret, LONGEST_ASSIGNED } from "./assigned.ts";
import { NAMED_SECRET, type Secret } from "./finding.ts";
import { isIdentifying, type Mention, type Telling } from "./names.ts";
import { isSecretAt, type Nearness } from "./nearness.ts";
import { blockUnder, columnUnder, lineEnd, lineStart, nextText, type Stretch, valueField, wholeLine } from "./reach.ts";
import { isExpression, isPlaceholder, looksStrong } from "./values.ts";

/** A run of characters that no syntax uses to separate things, with base64's padding. */
const TOKEN = /[^\s"'`,;:=()<>[\]{}|&?\\\u2000-\u30ff\uff00-\uffef]+(?:={1,2}(?![\w$]|["']\w))?/g;
const SPACED_WORD = /(?<![^\s"'`])[^\s"'`]{8,64}(?![^\s"'`])/g;
const SHORTEST_VALUE = 6;
const CONTEXT = 16;
const REST_OF_WORD = /[^\s"'`]*/y;
/** What follows a name, not a value. */
const AFTER_NAME = /^(?:\(|["']?\s?(?::\s|=[^=]))/;
/** Words that say that the value comes next. */
const VALUE_LABEL = /^(?:\w*value|content|default)$/i;
/** Words and closing tags that stand between a name and its value without changing what it is. */
const LINK = /^(?:string|data|text|is|s|to|was|now|be|as|of|here|plain|est|ist|es|with|by|new|\/\w{2,}|!!?\w+|\W*)$/i;
/** After a name, these close a list or a sentence, so what follows is not its value. */
const BREAK = /^[,.;]\s/;
/** A line that only announces what follows: `## Password`, `<key>Token</key>`, `- name: DB_PASSWORD`. */
const HEADING_WORDS = 4;

const LIST_HEADING = /^[\s"'[]*[\w.-]+s["'\]]?(?::| =)? ?[[{]?\s*$/i;
/** A comment at the end of a line says what the line holds. */
const COMMENT = /["'][\s,;)]*(?:#|\/\/|--) (?:\w+ ){0,2}$/;

const KUBERNETES_SECRET = /\bkind"?: "?Secret\b/;
const KUBERNETES_DATA = /\b(?:data|stringData)"?: ?\{?(?=\n)/g;
const ENTRY_VALUE = /: +["']?([^\s"']+)/dg;

const isWhole = (text: string, start: number): boolean => /[\s"'`]/.test(text[start - 1] ?? " ");

class NameSearch {
  readonly found: Secret[] = [];
  readonly #text: string;
  /**
   * Where the last search before a name, block and table ended. None is searched twice, which keeps the time linear.
   */
  readonly #searched = { before: 0, block: 0, table: 0, heading: 0, value: 0 };

  constructor(text: string) {
    this.#text = text;
  }

  around(mention: Mention): void {
    const { name, telling, start, end } = mention;
    const [text, searched] = [this.#text, this.#searched];
    const assigned =
      end >= searched.value && (this.#assigned(name, end) || this.#assigned(name, valueField(text, end)));
    const [from, to] = [lineStart(text, start), lineEnd(text, end)];
    if (COMMENT.test(text.slice(Math.max(0, start - 40), start))) this.#search([from, start], telling, "near", "near");
    else this.#search([Math.max(from, searched.before), start], "hint", "loose", "loose");
    const first = assigned || BREAK.test(text.slice(end, end + 2)) ? "near" : "own";
    const awaited = this.#search([end, to], telling, first, "near");
    if (!assigned && telling !== "hint") this.#strongWords([from, start]);
    searched.before = to;
    const line = assigned ? undefined : wholeLine(text, start);
    if (line) this.#below(mention, line, awaited);
  }

  /** Every value of a Kubernetes Secret is one, whatever its name. */
  kubernetesData(): void {
    let searched = 0;
    for (const { index } of this.#text.matchAll(KUBERNETES_DATA)) {
      const line = index < searched ? undefined : wholeLine(this.#text, index);
      const block = line && blockUnder(this.#text, line);
      if (!block) continue;
      searched = block[1];
      for (const { 1: value, indices } of this.#text.slice(...block).matchAll(ENTRY_VALUE)) {
        const [from, to] = indices![1]!;
        if (!isPlaceholder(value!)) this.#add([block[0] + from, block[0] + to], false);
      }
    }
  }

  #assigned(name: string, at: number | undefined): boolean {
    const value = at === undefined ? undefined : assignedSecret(this.#text, name, at);
    if (value) this.#add(value, value[1] - value[0] >= LONGEST_ASSIGNED);
    return value !== undefined;
  }

  /** `awaited`: the name's own line did not hold its value. */
  #below({ name, telling, start }: Mention, line: Stretch, awaited: boolean): void {
    const [text, searched] = [this.#text, this.#searched];
    const words = text.slice(...line);
    const opens = /[:=]\W{0,3}$/.test(words.slice(-6));
    const nextStart = nextText(text, line[1]);
    const next: Stretch = [nextStart, lineEnd(text, nextStart)];
    if (opens || awaited || !/\s/.test(text.slice(...next))) {
      const announces = opens || (awaited && words.match(/[\w-]+/g)?.[HEADING_WORDS] === undefined);
      this.#search(next, telling, announces ? "own" : "loose", "loose");
    }
    if (telling === "hint" && !/^(?:keys?|pass|pwd)$/i.test(name)) return;
    const block = start < searched.block ? undefined : blockUnder(text, line);
    if (block) {
      // What stands under `secrets:` is secrets; what stands under `function login() {` is code.
      const nearness = LIST_HEADING.test(words) ? "near" : "loose";
      this.#search(block, telling, nearness, nearness);
      searched.block = block[1];
    }
    // A table's rows head no other table, but its heading may name several columns of secrets.
    if (start < searched.table && line[1] !== searched.heading) return;
    const column = columnUnder(text, line, start);
    for (const cell of column) this.#search(cell, /^(?:pass|pwd)$/i.test(name) ? "password" : telling, "own", "loose");
    if (column.length > 0) [searched.heading, searched.table] = [line[1], column.at(-1)![1]];
  }

  /**
   * Adds the secrets in a stretch. Its first value is `first`, and the others `rest`. Says if the first is yet to
   * come.
   */
  #search([from, to]: Stretch, telling: Telling, first: Nearness, rest: Nearness): boolean {
    const text = this.#text;
    if (first !== "loose" && telling !== "hint") this.#strongWords([from, to]);
    let [nearness, label] = [first, ""];
    for (const { 0: token, index } of text.slice(from, to).matchAll(TOKEN)) {
      const value = token.length < SHORTEST_VALUE ? "" : token.replace(/^\*\*|(?:\*\*|\.)$/g, "");
      if (value.length >= SHORTEST_VALUE) {
        const start = from + index + token.indexOf(value);
        const end = start + value.length;
        const candidate = {
          value,
          before: text.slice(Math.max(0, start - CONTEXT), start),
          after: text.slice(end, end + 4),
        };
        if (
          isSecretAt(candidate, telling, nearness) &&
          !AFTER_NAME.test(candidate.after) &&
          (!isIdentifying(label) || looksStrong(value))
        ) {
          this.#add([start, end], end === to);
        }
      }
      if (VALUE_LABEL.test(token)) [nearness, label] = ["own", ""];
      else if (!LINK.test(token)) [nearness, label] = [rest, token];
    }
    return nearness === "own";
  }

  /** A generated password can hold the brackets and signs that otherwise separate values. */
  #strongWords([from, to]: Stretch): void {
    for (const { 0: word, index } of this.#text.slice(from, to).matchAll(SPACED_WORD)) {
      if (isWhole(this.#text, from + index) && looksStrong(word) && !isExpression(word) && !isPlaceholder(word))
        this.#add([from + index, from + index + word.length], false);
    }
  }

  /** A value that was `cutShort` goes on past the place where the search for it stopped. */
  #add([start, end]: Stretch, cutShort: boolean): void {
    let last = end;
    if (cutShort && end >= this.#searched.value) {
      REST_OF_WORD.lastIndex = end;
      REST_OF_WORD.test(this.#text);
      last = REST_OF_WORD.lastIndex;
    }
    this.#searched.value = Math.max(this.#searched.value, last);
    this.found.push({ kind: NAMED_SECRET, start, end: last, certain: false });
  }
}

export function secretsBesideNames(text: string, mentions: Iterable<Mention>): Secret[] {
  const search = new NameSearch(text);
  for (const mention of mentions) search.around(mention);
  if (text.includes("Secret") && KUBERNETES_SECRET.test(text)) search.kubernetesData();
  return search.found;
}
