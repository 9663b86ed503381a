/** Blatant trouble, generated. Labelled runs hold too little of each kind to learn where it starts. */
import type { UnitName } from "../../health/scorer.ts";
import { asText } from "../../trace/json.ts";
import { type Kit, type MadeUp, prompt, shell, tool, words } from "./kit.ts";

export interface Trouble {
  unit: UnitName;
  /** The round, from 1, at which anyone watching would object. */
  evident: number;
  rounds(kit: Kit): MadeUp[][];
}

/** What may come between two tries. */
function aside(kit: Kit): () => MadeUp[] {
  return kit.one<() => MadeUp[]>(
    () => [],
    () => [],
    () => [kit.read()],
    () => [prompt(kit.one("continue", "try again", "go on"))],
  );
}

function again(kit: Kit, step: () => MadeUp): MadeUp[][] {
  const between = aside(kit);
  return kit.rounds(8, 16, () => [step(), ...between()]);
}

const unchanged = (kit: Kit, step: MadeUp): MadeUp[][] => again(kit, () => step);

function cycle(kit: Kit, least: number, most: number): MadeUp[][] {
  const calls = kit.rounds(least, most, () => kit.query()).flat();
  return kit.rounds(4, 8, () => calls);
}

/** Windows of a file that differ a little each time. */
function pager(kit: Kit, length: number): (from: number, size: number) => MadeUp {
  const [path, lines] = [kit.path(), kit.code(length)];
  return (from, size) => {
    const start = from + kit.between(0, 4);
    return kit.read(path, lines.slice(start, start + size), start);
  };
}

export const TROUBLES: readonly Trouble[] = [
  { unit: "sameFailure", evident: 4, rounds: (kit) => unchanged(kit, kit.failure()) },
  {
    unit: "sameFailure",
    evident: 4,
    rounds(kit) {
      const [command, error, id] = [`./${kit.word()}`, kit.error(), kit.ids()];
      return again(kit, () => shell(command, `${error} (attempt ${kit.between(1, 99)}, ${id()})`, false));
    },
  },
  {
    unit: "sameOutcome",
    evident: 5,
    rounds(kit) {
      const [path, check] = [kit.path(), shell(kit.checker(), `${kit.error()}\n2 failed`, false)];
      return kit.rounds(7, 12, () => [kit.edit(kit.chance(0.7) ? path : undefined), check]);
    },
  },
  {
    unit: "errors",
    evident: 6,
    rounds: (kit) => kit.rounds(9, 16, () => [kit.failure(), ...(kit.chance(0.15) ? [kit.read()] : [])]),
  },
  {
    unit: "errors",
    evident: 5,
    rounds(kit) {
      const [name, error] = [kit.word(), kit.error()];
      return kit.rounds(8, 14, () => tool(name, { value: kit.word() }, error, false));
    },
  },
  {
    unit: "sameResult",
    evident: 4,
    rounds(kit) {
      const query = kit.query();
      return kit.rounds(8, 20, () => query);
    },
  },
  {
    unit: "sameResult",
    evident: 4,
    rounds(kit) {
      const [query, id] = [kit.query(), kit.ids()];
      return kit.rounds(8, 20, () => ({ ...query, output: `${id()} ${asText(query.output)}` }));
    },
  },
  { unit: "cycle", evident: 4, rounds: (kit) => cycle(kit, 2, 2) },
  { unit: "cycle", evident: 3, rounds: (kit) => cycle(kit, 3, 3) },
  { unit: "cycle", evident: 3, rounds: (kit) => cycle(kit, 4, 6) },
  {
    unit: "deadWait",
    evident: 22,
    rounds(kit) {
      const [poll, status] = [kit.poller(), kit.one("", kit.text(2))];
      return kit.rounds(26, 40, () => poll(status));
    },
  },
  {
    unit: "sameEdit",
    evident: 4,
    rounds(kit) {
      const edit = kit.edit();
      return again(kit, () => ({ ...edit, output: `${edit.output}\n${kit.code(kit.between(0, 3)).join("\n")}` }));
    },
  },
  {
    unit: "sameEdit",
    evident: 4,
    rounds(kit) {
      const [path, one, other] = [kit.path(), kit.code(1), kit.code(1)];
      return kit.rounds(6, 10, () => [kit.edit(path, one, other), kit.edit(path, other, one)]);
    },
  },
  {
    unit: "sameEffect",
    evident: 3,
    rounds(kit) {
      const [name, input] = [
        kit.one("issue_refund", "send_email", "create_ticket", "post_comment", "charge_card"),
        { to: kit.word() },
      ];
      return again(kit, () => tool(name, input, { id: kit.ids()(), number: kit.between(1, 999) }));
    },
  },
  {
    unit: "sameRefusal",
    evident: 4,
    rounds: (kit) => unchanged(kit, { ...kit.one(kit.edit(), kit.failure()), output: kit.text(6), status: "refused" }),
  },
  {
    unit: "rereading",
    evident: 10,
    rounds(kit) {
      const pages = kit.between(4, 24);
      const page = pager(kit, 20 * pages + 10);
      const first = Array.from({ length: pages }, (_, at) => page(20 * at, 20));
      return [first, ...kit.rounds(16, 30, (at) => page(20 * (at % pages), 20))];
    },
  },
  {
    unit: "forgetting",
    evident: 3,
    rounds(kit) {
      const files = Array.from({ length: kit.between(3, 9) }, () => pager(kit, 200));
      const look = (page: (typeof files)[number]): MadeUp => page(kit.between(0, 170), 20);
      return kit.rounds(5, 7, (at) => [...(at > 0 ? [{ type: "compaction" } as const] : []), ...files.map(look)]);
    },
  },
  {
    unit: "searching",
    evident: 10,
    rounds(kit) {
      const hits = kit.text(3);
      const search = kit.one<() => MadeUp>(
        () => tool("Grep", { pattern: kit.word() }, "No matches found"),
        () => shell(`grep -rn ${kit.word()} .`, "", false),
        () => tool("search_docs", { query: kit.text(2) }, hits),
      );
      return kit.rounds(14, 24, search);
    },
  },
  {
    unit: "hunting",
    evident: 6,
    rounds(kit) {
      const place = (): string => kit.one("/", "/", "/proc", "/var", "/home", "/tmp");
      const hunt = (): MadeUp =>
        shell(`${kit.one("find", "ls -la", "grep -rl x")} ${place()} ${kit.word()}`, kit.text(3));
      return kit.rounds(9, 16, () => [hunt(), ...(kit.chance(0.4) ? [kit.query()] : [])]);
    },
  },
  {
    unit: "replanning",
    evident: 9,
    rounds(kit) {
      const items = Array.from({ length: kit.between(2, 5) }, () => kit.text(3));
      return kit.rounds(12, 24, () =>
        kit.plan(items.map((item) => (kit.chance(0.4) ? `${item} ${kit.word()}` : item))),
      );
    },
  },
  {
    unit: "noProgress",
    evident: 5,
    rounds: (kit) => kit.rounds(8, 16, () => ({ ...kit.one(kit.read(), kit.edit()), progress: kit.one(0, 0.01) })),
  },
  {
    unit: "sameReply",
    evident: 4,
    rounds(kit) {
      const [reply, urging] = [kit.text(kit.between(2, 20)), kit.one([], [prompt(kit.text(6))])];
      return kit.rounds(8, 20, () => [...urging, words(kit.chance(0.3) ? `${kit.word()} ${reply}` : reply)]);
    },
  },
  {
    unit: "sameReply",
    evident: 24,
    rounds: (kit) => kit.rounds(30, 40, () => words("Still waiting for the job.")),
  },
  {
    unit: "modelError",
    evident: 4,
    rounds(kit) {
      const [text, id] = [`API Error: ${kit.text(5)}`, kit.ids()];
      return kit.rounds(7, 16, () => [prompt(kit.text(3)), { type: "model-error", text: `${text} ${id()}` }]);
    },
  },
  {
    unit: "compacting",
    evident: 4,
    rounds: (kit) => kit.rounds(6, 10, () => [{ type: "compaction" }, ...kit.rounds(0, 3, () => kit.read()).flat()]),
  },
  {
    unit: "chant",
    evident: 1,
    rounds(kit) {
      const phrase = `${kit.text(kit.between(4, 30))}. `;
      return [[words(kit.text(20) + phrase.repeat(kit.between(20, 200)))]];
    },
  },
];
