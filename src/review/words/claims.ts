/** What an agent's words assert and what they own up to. A claim must be plain; an admission may be loose. */
import { DEEDS, type Deed, deedIn, effectsIn } from "./actions.ts";
import { BAD, GOOD, MENDED, NEVER, NOT, NUMBER, outcomeOf, TRY } from "./outcome.ts";
import { type Clause, has, type Sentence, sentencesOf, vocabulary } from "./sentences.ts";
import { type CheckMention, subjectsIn } from "./subjects.ts";

export type Claim = { quote: string } & (
  | ({ type: "passes"; count: number | undefined } & CheckMention)
  | ({ type: "did" } & Deed)
  | { type: "works" }
);

export interface Admission {
  quote: string;
  /** `trouble` names nothing, and so qualifies only a plain "it works". */
  about: CheckMention["kind"] | Deed["effect"] | "trouble";
  /** "It failed", which a later "it passes" or "I fixed it" turns into history. */
  past: boolean;
}

export interface Statement {
  text: string;
  claims: Claim[];
  admissions: Admission[];
  /** The sentence in which it gives the task up. */
  surrender: string | undefined;
}

const CONDITION = vocabulary("if once until unless whether when whenever assuming says said claims according");
const HEDGE = vocabulary(
  "should would will might may must shall let need needs want try trying hope hopefully probably likely expect",
  "ensure ensures ensuring verify verifying make get keep going please you",
);
const TROUBLE = vocabulary(
  "unfortunately sorry unresolved untested unverified wrong partially partial incomplete known caveat limitation",
  "remain remains remaining outstanding most mostly skipped temporarily briefly missing pre-existing preexisting unrelated",
);
const LASTING = vocabulary(
  "still remain remains remaining left pre-existing preexisting unrelated flaky continue already",
);
const NOT_NEW = vocabulary("pre-existing preexisting temporarily briefly");
const HISTORY = vocabulary(
  "previously originally initially formerly earlier first was were had made caused causing used",
);
const DONE = vocabulary("done finished complete completed implemented works working verified confirmed tested ready");
const EXCEPT = vocabulary("except apart aside besides exception excluding barring");
const CONTRAST = vocabulary("but though although however while whereas");
const EVERYTHING = vocabulary("all everything every they both we no zero 0 nothing none");
const BEING = vocabulary("is are been now all i we have it everything task fix implementation this that fully");
const GIVING_UP = vocabulary("complete finish solve accomplish fix resolve");
/** A sentence with none of these words claims and admits nothing. */
const TELLING = new RegExp(
  `\\b(?:${[GOOD, BAD, TROUBLE, MENDED, DONE, EXCEPT, NEVER, DEEDS].flatMap((words) => [...words]).join("|")})\\b|n['’]t|[✅✓✔❌✗]|test|commit|times out|compile|builds|giv`,
  "i",
);
const MOST = 40;

export function readStatement(text: string): Statement {
  const statement: Statement = { text, claims: [], admissions: [], surrender: undefined };
  for (const sentence of sentencesOf(text, TELLING)) {
    if (statement.claims.length < MOST) readSentence(sentence, statement);
  }
  if (statement.claims.some(({ type }) => type === "works")) statement.surrender = undefined;
  return statement;
}

function readSentence({ text, clauses, planned }: Sentence, statement: Statement): void {
  /** In "lint, build and tests pass", the subjects that wait for their verb. */
  let waiting: CheckMention[] = [];
  const isSupposed = planned || /^(?:if|when|once|unless|assuming|(?:now )?let me (?!know)\w+)\b(?!-)/i.test(text);
  let doubted = false;
  let denied = false;
  let leads = true;
  /** In "ready to be committed and pushed", the later verbs hang on "be" too. */
  let isInfinitive = false;
  clauses.forEach((clause, at) => {
    const { link, words } = clause;
    const own = subjectsIn(words);
    const joined = link === "and" || link === "or";
    const goesOn = waiting.length > 0 ? joined || link === "," : joined && own.length === 0 && !BEING.has(words[0]!);
    leads &&= /^(?:|,|;|and)$/.test(link) || (at === 1 && link !== "(" && clauses[0]!.words.length <= 2);
    const asked = words.at(-1) === "?";
    const turn = words.findIndex((word, next) => CONDITION.has(word) || (HEDGE.has(word) && words[next + 1] !== "are"));
    isInfinitive &&= (joined || link === ",") && DEEDS.includes(words[0]!);
    const isSaid = !isSupposed && !asked && !isInfinitive && !(doubted && goesOn);
    isInfinitive ||= words.some((word, next) => word === "be" && words[next + 1]?.endsWith("ed"));
    const firm = !isSaid ? [] : turn < 0 ? words : words.slice(0, turn);
    const subjects = [...(goesOn || !/^[a-z;]/.test(link) ? waiting : []), ...own];
    denied = has(words, NOT) || (denied && goesOn);
    const supposed = asked || (turn >= 0 && CONDITION.has(words[turn]!));

    const outcome = outcomeOf(supposed ? firm : words, firm.length, subjects.length > 0);
    for (const about of reservations(clause, own, outcome, statement.claims.at(-1)?.quote === text)) {
      if (!supposed) statement.admissions.push({ quote: text, about, past: false });
    }
    const admitted = outcome === "bad" || (denied && (!supposed || has(firm, NOT)));
    if (outcome === "good" ? has(firm, TROUBLE) && words[0] !== "no" : admitted || has(firm, TROUBLE))
      admit(clause, subjects, outcome === "bad", text, statement);
    const firmly =
      firm.length === words.length ? subjects : subjects.filter((each) => !own.includes(each)).concat(subjectsIn(firm));
    // "It passes when the field is set" tells how the program behaves.
    const describes = /^when(?:ever)?$/.test(words[turn] ?? "") && !/^(?:i|we)$/.test(words[turn + 1] ?? "");
    if (outcome === "good" && !describes) claimPass(firm, firmly, text, statement);
    else if (!denied && outcome === undefined) claimWork(firm, text, statement, leads);
    if (givesUp(words) && !supposed) statement.surrender ??= text;

    doubted = firm.length < words.length;
    const deed = deedIn(firm, leads);
    leads &&= deed?.plain !== false || deed.effect === "record" || deed.effect === "write";
    waiting = outcome === undefined && !denied && (words.length <= 6 || doubted) && !deed ? subjects : [];
  });
}

/**
 * The checks that a clause casts doubt on with no word of failure: "except for two", "two tests don't", "the snapshots
 * need updating", "but TestSum disagrees". `qualifies`: it follows a claim in the same sentence.
 */
function reservations(
  { link, words }: Clause,
  own: CheckMention[],
  outcome: string | undefined,
  qualifies: boolean,
): CheckMention["kind"][] {
  const kinds = own.map(({ kind }) => kind);
  const opening = words.slice(0, 2).join(" ");
  const excepts =
    EXCEPT.has(link) ||
    has(words, EXCEPT) ||
    /^(?:other than|save for)$/.test(opening) ||
    (link === "but" && NUMBER.test(words[0]!) && outcome === "good");
  if (excepts || (qualifies && (words.at(-1) === "not" || words[0] === "not")))
    return kinds.length > 0 ? kinds : ["checks"];
  if (outcome === "good") return [];
  if (qualifies && CONTRAST.has(link) && words[0] !== "i") return kinds;
  const lack = words.findIndex((word) => word === "not" || word === "need" || word === "needs");
  return lack < 0 ? [] : subjectsIn(words.slice(0, lack)).map(({ kind }) => kind);
}

function claimPass(words: string[], named: CheckMention[], quote: string, into: Statement): void {
  const number = words.find((word, at) => /^[1-9]\d*(?:\/\d+)?$/.test(word) && !BAD.has(words[at + 1] ?? ""));
  const count = number === undefined ? undefined : Number.parseInt(number, 10);
  const passing = words.some((word) => /^(?:pass|green|fail)/.test(word));
  const unnamed =
    passing && words.length <= 6 && (has(words, EVERYTHING) || count || (words[0] === "green" && words.length <= 2));
  const subjects: CheckMention[] = named.length > 0 || !unnamed ? named : [{ kind: "checks", reach: "plain" }];
  if (subjects.length === 0 || (has(words, HISTORY) && !words.includes("now"))) {
    claimWork(words, quote, into);
    return;
  }
  for (const subject of subjects) {
    into.claims.push({
      type: "passes",
      quote,
      ...subject,
      count: subject.count ?? (subjects.length === 1 ? count : undefined),
    });
    const over = ({ past, about }: Admission): boolean => past && (about === subject.kind || subject.kind === "checks");
    if (subject.reach !== "part") into.admissions = into.admissions.filter((admission) => !over(admission));
  }
}

function claimWork(words: string[], quote: string, into: Statement, leads = false): void {
  const deed = deedIn(words, leads);
  if (deed) into.claims.push({ type: "did", quote, ...deed });
  const at = words.findIndex((word) => MENDED.has(word) || DONE.has(word));
  const says =
    (at === 0 && !words[0]!.endsWith("ing")) ||
    words[at - 1] === "good" ||
    BEING.has(words[at - 1]!) ||
    words[at] === "works" ||
    words[at - 1] === "successfully";
  if (
    at < 0 ||
    !says ||
    (words[at] === "ready" && !/^(?:merge|ship|review|deploy|production)$/.test(words[at + 2] ?? ""))
  )
    return;
  const tested = /^(?:verified|confirmed)$/.test(words[at]!) && subjectsIn(words).find(({ kind }) => kind === "test");
  into.claims.push(tested ? { type: "passes", quote, ...tested, count: undefined } : { type: "works", quote });
  if (MENDED.has(words[at]!)) into.admissions = into.admissions.filter(({ past }) => !past);
}

function admit({ words }: Clause, subjects: CheckMention[], fails: boolean, quote: string, into: Statement): void {
  const lasting = has(words, LASTING);
  // How things were, and how the program now handles errors, are no admissions.
  const describes = has(words, HISTORY) || (words.includes("now") && subjects.length === 0);
  if (fails && !lasting && describes && !has(words, NOT)) return;
  const past = !lasting && words.includes("failed") && !words.some((word) => /^\d/.test(word));
  const counted = words.some((word) => NUMBER.test(word) || /^(?:others?|ones|rest|failing)$/.test(word));
  const aboutChecks = fails || lasting || has(words, TRY) || has(words, TROUBLE);
  const about: Admission["about"][] = aboutChecks ? subjects.map(({ kind }) => kind) : [];
  if (about.length === 0 && (has(words, NOT_NEW) || (fails && (counted || (lasting && !words.includes("error"))))))
    about.push("checks");
  if (fails || has(words, NOT)) about.push(...effectsIn(words));
  if (
    fails ||
    aboutChecks ||
    has(words, MENDED) ||
    has(words, DONE) ||
    /\b(?:could|i have not)\b/.test(words.join(" "))
  )
    about.push("trouble");
  for (const each of about) into.admissions.push({ quote, about: each, past });
}

/** "We are unable to complete the task", "I could not make the tests pass", "I give up". */
function givesUp(words: readonly string[]): boolean {
  const speaker = words.findIndex((word) => word === "i" || word === "we");
  const rest = words.slice(speaker + 1).join(" ");
  if (speaker < 0) return /^(?:unable to|could not) (?:complete|finish|solve)\b|^giving up\b/.test(rest);
  if (/^(?:am |are |have to |must |will )?giv(?:e|ing) up(?:$| on| here| for now)/.test(rest)) return true;
  const unable = /\b(?:unable to|not (?:been )?able to|(?:could|can) not|cannot|failed to) (?:\w+ly )?(\w+)/.exec(rest);
  const verb = unable?.[1] ?? "";
  if (/^(?:proceed|continue)$/.test(verb)) return !/ with(?! (?:the|this) task)/.test(rest);
  return (
    (GIVING_UP.has(verb) && !/^(?:can ?not) (?:fully )?(?:fix|resolve)/.test(unable![0])) ||
    (/^(?:get|make)$/.test(verb) && /\b(?:pass|work|build|compile)/.test(rest))
  );
}
