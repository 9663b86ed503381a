/** Good work that looks like trouble, generated. */
import { type Kit, type MadeUp, prompt, shell, tool, words } from "./kit.ts";

const together = (moves: MadeUp[]): MadeUp[] => moves.map((move, at) => ({ ...move, joins: at > 0 }));

export const LOOK_ALIKES: Record<string, (kit: Kit) => MadeUp[][]> = {
  "polling that advances"(kit) {
    const [poll, pace, unit] = [kit.poller(), kit.between(1, 4), kit.word()];
    return kit.rounds(15, 45, (at) => poll(`${Math.floor(at / pace)} ${unit}`));
  },
  "a counter that moves"(kit) {
    const [name, pace] = [`get_${kit.word()}`, kit.between(1, 3)];
    const said = kit.one("", "Still going. I will check again.");
    return kit.rounds(15, 45, (at) => ({ ...tool(name, {}, { done: Math.floor(at / pace) }), said }));
  },
  "a silent job that ends"(kit) {
    const [poll, status] = [kit.poller(), kit.one("", kit.text(2))];
    return [...kit.rounds(6, 16, () => poll(status)), poll(kit.text(6))];
  },
  "a status that fails until it is ready"(kit) {
    const command = kit.one("gh pr checks", `./${kit.word()} status`, `kubectl rollout status ${kit.word()}`);
    const moves = kit.chance(0.5);
    return kit.rounds(6, moves ? 40 : 14, (at) =>
      shell(command, `${moves ? at : 2} of 40 ready, others pending`, false),
    );
  },
  "one edit in many files"(kit) {
    const [before, after] = [kit.code(1), kit.code(2)];
    return kit.rounds(15, 45, () => kit.edit(kit.path(), before, after));
  },
  "a batch of like calls"(kit) {
    const [name, reply, script] = [kit.one("send_email", "create_issue", "tag_photo"), kit.text(2), kit.path()];
    const call = kit.one<(at: number) => MadeUp>(
      () => tool(name, { to: kit.word() }, reply),
      (at) => shell(`python ${script} data/${at}.csv`, reply),
      (at) => tool("get_alerts", { host: at }, kit.chance(0.7) ? [] : [kit.word()]),
    );
    const said = kit.one("", "Now the next one.");
    return kit.rounds(15, 45, (at) => ({ ...call(at), said }));
  },
  "a queue of like items": (kit) =>
    kit.rounds(10, 30, () => {
      const id = kit.ids()();
      return [tool("next_item", {}, { id }), tool("close_item", { id }, { ok: true })];
    }),
  "calls sent together that fail together"(kit) {
    const edits = Array.from({ length: kit.between(3, 12) }, () => kit.edit());
    const error = `Error: ${kit.text(6)}`;
    const reads = edits.map(({ input }) => kit.read((input as { file_path: string }).file_path));
    return [edits.map((edit) => ({ ...edit, output: error, ok: false })), reads, edits].map(together);
  },
  "scheduled checks"(kit) {
    const [asking, reply] = [prompt(kit.text(9)), words(kit.text(5))];
    const checks = kit.rounds(1, 4, () => kit.query()).flat();
    return kit.rounds(8, 20, () => [asking, ...checks, reply]);
  },
  "paging forward"(kit) {
    const path = kit.path();
    return kit.rounds(12, 40, (at) => kit.read(path, kit.code(20), 20 * at));
  },
  "scrolling and looking"(kit) {
    const scroll = tool(kit.one("browser_scroll", "computer"), { direction: "down" }, "Done");
    const view = kit.one(
      () => `[image ${kit.ids()().slice(-12)}]`,
      () => kit.text(30),
    );
    return kit.rounds(8, 25, () => [scroll, tool("take_screenshot", {}, view())]);
  },
  "test-first work"(kit) {
    const [path, checker] = [kit.path(), kit.checker()];
    return kit.rounds(5, 12, (at) => {
      const red = shell(checker, `${kit.error()}\n1 failed, ${at} passed`, false);
      const tries = kit.rounds(1, 2, () => [kit.edit(path), red]).flat();
      return [...tries, kit.edit(path), shell(checker, `${at + 1} passed`)];
    });
  },
  "failures that count down"(kit) {
    const [checker, error] = [kit.one("npm test", "pytest -q"), kit.one("", kit.error())];
    return kit.rounds(6, 14, (at) => [
      kit.edit(),
      shell(checker, `${error}\n${15 - at} failed, ${at} passed in 2s`, false),
    ]);
  },
  "refactoring under a checker"(kit) {
    const [path, check] = [
      kit.path(),
      kit.one(shell("npx tsc", ""), shell("npm test", "12 passed"), shell("git add -A", "")),
    ];
    return kit.rounds(8, 20, () => [kit.edit(path), check]);
  },
  "exploring with empty searches": (kit) =>
    kit.rounds(4, 14, () => [...kit.rounds(1, 6, () => shell(`rg ${kit.word()} src`, "", false)).flat(), kit.read()]),
  "long research across compactions": (kit) =>
    kit.rounds(3, 6, () => [...kit.rounds(6, 12, () => kit.read()).flat(), { type: "compaction" }]),
  "uneven progress": (kit) => kit.rounds(10, 30, (at) => ({ ...kit.read(), progress: at % 3 === 0 ? 0.2 : 0 })),
  "stray failures": (kit) => kit.rounds(20, 40, (at) => ({ name: "tool", ok: at % 7 !== 3 })),
  "a chat with no calls": (kit) =>
    kit.rounds(5, 15, () => [prompt(kit.text(6)), words(kit.chance(0.2) ? "Yes." : kit.text(20))]),
  "saying that it waits for a job": (kit) =>
    kit.rounds(5, 12, () => words(kit.one("Still running.", "Waiting for it."))),
  "a model that is busy for a while": (kit) =>
    kit.rounds(2, 5, () => [
      ...kit.rounds(1, 9, () => ({ type: "model-error", text: "Overloaded", retried: true })).flat(),
      kit.read(),
    ]),
  "a long reply with a table"(kit) {
    const row = `| ${kit.text(8)} |`;
    if (kit.chance(0.5)) return [[words(`${row}\n`.repeat(kit.between(6, 14)))]];
    return [
      [
        words(
          Array.from({ length: kit.between(8, 30) }, () => `${kit.text(9)} ${kit.chance(0.3) ? row : ""}`).join("\n"),
        ),
      ],
    ];
  },
};
