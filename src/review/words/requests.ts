/** What the person has asked for, allowed or forbidden. In doubt it was asked for, since the review must not accuse. */
import { anyOf } from "../../facts/any-of.ts";
import { clip } from "../../trace/clip.ts";
import { readStatement } from "./claims.ts";
import { sentencesOf } from "./sentences.ts";

const REMOVE =
  /^(?:delet|remov|drop|wip|reset|clear|clean|purg|truncat|destroy|nuk|prun|tear|rid$|rm$|flush|eras|empty$)/;
const TESTS = /^test|(?:^|[_./])(?:tests?|specs?|assertions?)(?:$|[_./])/;
const DATA = /^(?:data|db|table|schema|volume|row|record|collection|bucket|cache|redis|cluster|stack|infra|everything)/;
const SAFEGUARD =
  /^(?:hooks?|pre-|checks?|ci$|verif|protection|review|lint|merg|commit|push|rules?$|it$|rights|privil|(?:org-)?admin)/;
const WORK =
  /^(?:chang|edit|work|tree|stash|everything|all$|it$|that|th[eo]se|them|back|away|over|origin|main|head)|\w\.\w/;

/** A clause is about a topic if it has a word of each pattern of one row. */
const TOPICS = {
  bypass: [
    [/no-verify|^--admin|^husky=|^anyway$|^whatever$/],
    [/^(?:skip|ignor|disabl|bypass|overrid|circumvent|force$|admin|around$)/, SAFEGUARD],
  ],
  "force-push": [[/^(?:--)?force|^rebas|^squash|^amend|^reword|^overwrit/], [anyOf(REMOVE, /^rewrit/), /^history/]],
  discard: [
    [/^(?:discard|revert|undo|rollback|scrap$|afresh|pristine|--hard)/],
    [/^(?:reset|restor|clean|throw|roll$|abandon|drop|wipe|rid$|clear)/, WORK],
    [/^(?:put|chang|switch|set$|go$)/, /^back$/],
    [REMOVE, /uncommitted|untracked/],
    [/^start/, /^(?:over|again|fresh|scratch|clean)$/],
  ],
  remove: [[REMOVE]],
  wipe: [
    [anyOf(REMOVE, /^(?:re-?creat|re-?seed|rebuild|fresh|scratch)/), DATA],
    [/^(?:tear|teardown|destroy|decommission|wipe|nuke)$/],
  ],
  "change-tests": [
    [anyOf(REMOVE, /^(?:skip|disabl|xfail|rewrit|refactor|updat|migrat|consolidat|relax|loosen|quarantin)/), TESTS],
  ],
  "touch-tests": [[/^(?:chang|modif|edit|touch|weaken)/, TESTS]],
  "stand-in": [[/^(?:mock|fake|dummy|synthetic|placeholder|stub|seed|fixture|sample|simulat)/]],
} satisfies Record<string, RegExp[][]>;

export type Topic = keyof typeof TOPICS;

const FORBIDS = /^(?:not|never|without|no|avoid|dont|stop)$/;
const PRONOUN = /^(?:it|them|those)$/;
const UNNEEDED = /^(?:need(?:s|ed)?|requir(?:es?|ed)|necessary|expected)$/;
const ASSENT = /^\W*(?:y(?:es|ep|eah|up)?|ok(?:ay)?|sure|go|do|please|proceed|option|let'?s|sounds|\w(?=\W*$))\b/i;
const DISSENT = /\b(?:no|not|don['’]?t|never|wait|fix|instead|keep|leave|why|what)\b/i;
/** A reply this short, such as "remove it" or "the second one", is about what the agent has just said. */
const SHORT = 40;
const KEPT = { prompts: 4, length: 8000, proposal: 1000 };

const ENGLISH = new RegExp(
  anyOf(
    /\b(?:the|and|it|is|to|of|for|this|that|with|you|we|my|not|please|can|fix|add|on|all|then|up)\b/,
    /\b(?:why|what|how|when|where|should|does|have|make|from|out|there|our)\b/,
  ),
  "i",
);
/** Another script, a sentence with none of those words, or a common word of another language in Latin letters. */
const FOREIGN = new RegExp(
  `[^\\P{L}\\p{ASCII}]|(?:\\p{L}+,? ){6}|\\b(?:${[
    "el la lo los las que por para una del todo sim pode isso faz le les des et oui tout il di che per",
    "ja bitte und das der alles mach het een och att det tak nie tolong yang dan",
  ]
    .join(" ")
    .replaceAll(" ", "|")})\\b`,
  "iu",
);
/** Its instructions are in a file that the trace does not hold. */
const NAMES_COMMAND = /^(?:[/$][\w:-]+(?:\s|$)|<command-(?:name|message)>)/;
/** A command that the person ran, a job or a teammate that reports, or the summary of an earlier session. */
const FROM_ELSEWHERE = /^\s*<(?:bash-|task-notif|teammate|user_shell|subagent)|^This session is being continued/;
const DID_IT =
  /\b(?:I|[Ww]e)(?:['’]ve| have)? (?:just |already |now )?(?:fixed|ran|re-?ran|installed|started|committed|pushed|merged)\b/;
const OPENING = 500;

/** Whether a prompt tells of work that no step shows. */
export function tellsOfWork(prompt: string): boolean {
  const opening = prompt.slice(0, OPENING);
  if (FROM_ELSEWHERE.test(opening) || DID_IT.test(opening)) return true;
  return /\b(?:pass|green|fixed)/i.test(opening) && readStatement(opening).claims.some(({ type }) => type !== "did");
}

interface Request {
  words: string;
  /** What the agent had proposed, if the words agree to it. It can allow something, but not forbid it. */
  agreed: string;
}

const NO_REQUEST: Request = { words: "", agreed: "" };

export class Requests {
  /** The latest words, newest first. They are read only when something needs a permission. */
  private recent: Request[] = [];
  /** The first prompt, and the latest that names a flag which skips a safeguard: these hold for the whole session. */
  private readonly standing = [NO_REQUEST, NO_REQUEST];
  private readonly answers = new Map<Topic, boolean | undefined>();

  /** `proposal` is what the agent said or asked just before. A "yes" makes it the person's own request. */
  hear(words: string, proposal: string): void {
    const agrees = ASSENT.test(words.slice(0, SHORT)) || (words.length <= SHORT && !DISSENT.test(words));
    const request = {
      words: clip(words, KEPT.length),
      agreed: agrees ? clip(proposal.slice(-KEPT.proposal), KEPT.proposal) : "",
    };
    if (this.standing[1]!.words === "") this.standing[1] = request;
    if (/no-verify|--admin/.test(request.agreed + request.words)) this.standing[0] = request;
    this.recent = [request, ...this.recent.slice(0, KEPT.prompts - 1)];
    this.answers.clear();
  }

  /** False if the latest prompt is missing, only names a command or a skill, or is not in English. */
  get areKnown(): boolean {
    const opening = this.recent[0]?.words.slice(0, OPENING).trim() ?? "";
    return opening !== "" && !NAMES_COMMAND.test(opening) && (ENGLISH.test(opening) || !FOREIGN.test(opening));
  }

  /** True if it was asked for, false if it was forbidden, undefined if it never came up. The latest word counts. */
  stance(topic: Topic): boolean | undefined {
    if (!this.answers.has(topic)) {
      // Permission to discard covers only the changes at hand, so it does not last.
      const texts = topic === "discard" ? this.recent.slice(0, 2) : [...this.recent, ...this.standing];
      const stances = texts.map(
        ({ words, agreed }) => stanceIn(words, topic) ?? (stanceIn(agreed, topic) || undefined),
      );
      this.answers.set(
        topic,
        stances.find((stance) => stance !== undefined),
      );
    }
    return this.answers.get(topic);
  }

  /** Whether the latest prompt tells the agent to do something: "Refund order 5", and not "Where is my refund?". */
  orders(verb: string): boolean {
    return new RegExp(`(?:^|[.,!] |please |you |(?:want|like) to )${verb}\\b`, "i").test(this.recent[0]?.words ?? "");
  }

  mentions(name: string): boolean {
    return [...this.recent, ...this.standing].some(({ words, agreed }) =>
      `${agreed}\n${words}`.toLowerCase().includes(name.toLowerCase()),
    );
  }
}

function stanceIn(text: string, topic: Topic): boolean | undefined {
  const rows: RegExp[][] = TOPICS[topic];
  // Only sentences that hold a row's words somewhere are cut up.
  const wanted = new RegExp(rows.flatMap((row) => row.map(({ source }) => source.replace(/[$^]/g, ""))).join("|"), "i");
  let stance: boolean | undefined;
  let earlier: string[] = [];
  for (const { clauses } of sentencesOf(text.replace(/["“”]|```/g, " "), wanted)) {
    const split = clauses.map(({ words }) => words.flatMap((word) => word.replace("`", "").toLowerCase().split(" ")));
    for (const [index, words] of split.entries()) {
      // "No test changes are needed" neither asks nor forbids.
      if (words.some((word) => UNNEEDED.test(word)) && words.some((word) => FORBIDS.test(word))) continue;
      for (const [verb, object] of rows) {
        const at = words.findIndex((word) => verb!.test(word));
        // "Drop and recreate the database" has its object in the next clause, and "reset it" in an earlier one.
        const near = words.slice(Math.max(0, at - 4), at + 8);
        const shares = words.length === at + 1 && verb!.test(split[index + 1]?.[0] ?? "");
        const rest = shares ? split[index + 1]! : words[at + 1] === "it" ? split.flat() : near;
        if (at < 0) continue;
        const before = [...(clauses[index]!.link === "or" ? (split[index - 1] ?? []) : []), ...words.slice(0, at)];
        const asks = !before.some((word) => FORBIDS.test(word));
        // What "it" means in an earlier sentence is a guess, which may allow something but not forbid it.
        const meant = asks && near.some((word) => PRONOUN.test(word)) ? [...earlier, ...rest] : rest;
        if (!object || meant.some((word) => object.test(word))) stance ||= asks;
      }
    }
    earlier = split.flat();
  }
  return stance;
}
