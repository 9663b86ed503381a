import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent } from "react";
import { amountOf } from "../../../src/runs/history/figures.ts";
import type { TurnRow } from "../../../workers/queries/turns.ts";
import { area } from "../../engine/pool.ts";
import { useQuery } from "../../engine/use-query.ts";
import { ownPrices } from "../../history/own-prices.ts";
import { useKeys } from "../../shell/keys.ts";
import { setStep } from "../../stores/place.ts";
import { useCursor } from "../../stores/sessions.ts";
import { isNarrow, Notice, plural, scrollToPanel } from "../../ui/index.ts";
import { useListWindow, VirtualList } from "../../ui/virtual-list.tsx";
import { TONE_ICONS } from "../state.ts";
import { useViewing } from "../viewing.ts";
import { withoutMarks } from "./markdown.ts";
import styles from "./turn-list.module.css";

const ROW_HEIGHT = 46;
/** Rows are fetched in blocks of this many, one block beyond the view on each side. */
const BLOCK = 20;

/** Moves the cursor to a turn's start, and shows its prompt, its reply and its review. */
function choose(turn: TurnRow): void {
  setStep(Math.max(1, Math.min(turn.from, turn.to)));
  useViewing.setState({ turn, note: { index: turn.promptNote, title: `Turn ${turn.number}`, reply: turn.replyNote } });
  if (!isNarrow()) scrollToPanel("Review");
}

function Cells({ turn: { number, prompt, from, to, bill, result } }: { turn: TurnRow }): ReactNode {
  const Icon = TONE_ICONS[result.tone];
  return (
    <>
      <span className={styles.number}>{number}</span>
      <span className={styles.prompt}>{withoutMarks(prompt)}</span>
      <span className={styles.cost}>{bill.tokens > 0 && amountOf(bill)}</span>
      <span className={styles.sign}>{result.tone !== "neutral" && <Icon />}</span>
      <span className={styles.result} title={result.text}>
        {withoutMarks(result.text)}
      </span>
      <span className={styles.size}>{from <= to && plural(to - from + 1, "step")}</span>
    </>
  );
}

/** `onOpen` asks for the steps of the chosen turn. */
export default function TurnList({ count, onOpen }: { count: number; onOpen(): void }): ReactNode {
  const cursor = useCursor();
  const atCursor = useQuery(async (engine, key) => (await area(engine, "turns")).turnAt(key, cursor), [cursor]).data;
  const chosen = useViewing(({ turn }) => turn && turn.number - 1) ?? atCursor;
  const view = useListWindow(count, ROW_HEIGHT);
  const [first, last] = [Math.max(0, Math.floor(view.start / BLOCK) - 1), Math.ceil(view.end / BLOCK) + 1];
  const { data: rows, error } = useQuery(
    async (engine, key) =>
      (await area(engine, "turns")).rows(key, first * BLOCK, (last - first) * BLOCK, await ownPrices()),
    [first, last],
  );
  const rowAt = (index: number): TurnRow | undefined => rows?.find(({ number }) => number === index + 1);
  const reveal = useEffectEvent(view.reveal);
  useEffect(() => {
    if (chosen !== undefined && view.height > 0) reveal(chosen);
  }, [chosen, view.height]);

  const move = (by: number) => (): void => {
    const turn = rowAt((chosen ?? 0) + by);
    if (turn) choose(turn);
  };
  useKeys({ j: move(1), ArrowRight: move(1), k: move(-1), ArrowLeft: move(-1) });
  function onKeyDown(event: KeyboardEvent): void {
    const action = { ArrowDown: move(1), ArrowUp: move(-1), Enter: onOpen }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const indices = Array.from({ length: Math.max(0, view.end - view.start) }, (_, at) => view.start + at);
  return (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      <VirtualList
        view={view}
        className={styles.list}
        role="listbox"
        aria-label="Turns"
        aria-activedescendant={indices.includes(chosen!) && rowAt(chosen!) ? `turn-${chosen}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {indices.map((index) => {
          const turn = rowAt(index);
          if (!turn) return <div key={index} style={{ height: ROW_HEIGHT }} />;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
            <div
              key={index}
              id={`turn-${index}`}
              role="option"
              aria-selected={index === chosen}
              aria-posinset={index + 1}
              aria-setsize={count}
              className={styles.turn}
              style={{ height: ROW_HEIGHT }}
              data-tone={turn.result.tone}
              onClick={() => choose(turn)}
              onDoubleClick={onOpen}
            >
              <Cells turn={turn} />
            </div>
          );
        })}
      </VirtualList>
    </>
  );
}
