import { ArrowLeft, GitFork } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import type { StepOutline } from "../../src/runs/align.ts";
import type { JudgedRun } from "../../src/runs/batch.ts";
import { shiftOf, type TaskPair } from "../../src/runs/compare.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useEngine } from "../engine/use-query.ts";
import detailStyles from "../session/steps/detail.module.css";
import { Body } from "../session/steps/detail.tsx";
import { signOf } from "../session/steps/status.ts";
import { queryWith } from "../stores/fields.ts";
import { go, sessionHref } from "../stores/place.ts";
import { Badge, Button, capitalise, Notice, Panel, plural } from "../ui/index.ts";
import { useListWindow, VirtualList } from "../ui/virtual-list.tsx";
import styles from "./pair.module.css";
import { type Alignment, useAlignment } from "./use-pair.ts";

const ROW_HEIGHT = 28;
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

function StepCell({ step, outline }: { step: number; outline: StepOutline | undefined }): ReactNode {
  if (!outline) return <span className={styles.step} data-absent />;
  const { word, tone, icon: Icon } = signOf(outline.status);
  return (
    <span className={styles.step}>
      <small>{step}</small>
      <b className={outline.label && "wide-only"}>{outline.name}</b>
      <code>{outline.label}</code>
      <Icon size={13} data-tone={tone} aria-label={word} />
    </span>
  );
}

function StepText({ run, step }: { run: JudgedRun; step: number }): ReactNode {
  const { key } = run;
  const { data, error } = useEngine(
    async () => step > 0 && ask(key, async (engine) => (await area(engine, "detail")).step(key, step)),
    [key, step],
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div key={step} className={`${detailStyles.body} ${styles.text}`} tabIndex={0}>
      {step > 0 ? (
        <a href={sessionHref(key, step)}>Step {step} in its session</a>
      ) : (
        <p className="quiet">This run has no step here.</p>
      )}
      {error && <Notice tone="warn">This text cannot be shown: {error}.</Notice>}
      {step > 0 && data && <Body detail={{ ...data, sameErrorAs: [] }} session={run} />}
    </div>
  );
}

const PARTINGS = {
  call: "they make different calls",
  content: "the calls differ in their text",
  result: "the same call went another way",
};

function describeParting({ rows }: Alignment, parting: number): string {
  if (parting < 0) return "They make the same calls throughout, with the same statuses.";
  const { first, second, differs } = rows[parting]!;
  const how = PARTINGS[differs || "call"];
  return `They part at step ${first || second}: ${first && second ? how : `only the ${first ? "first" : "second"} makes this call`}.`;
}

function Steps({ alignment, runs }: { alignment: Alignment; runs: JudgedRun[] }): ReactNode {
  const { rows, outlines } = alignment;
  const parting = rows.findIndex(({ differs }) => differs);
  const [chosen, setChosen] = useState(Math.max(0, parting));
  const view = useListWindow(rows.length, ROW_HEIGHT);
  const measured = view.height > 0;
  // biome-ignore lint/correctness/useExhaustiveDependencies: scrolling by hand must not bring the row back
  useEffect(() => view.reveal(chosen), [chosen, measured]);
  const move = (event: KeyboardEvent): void => {
    const by = MOVES[event.key];
    if (by === undefined) return;
    event.preventDefault();
    setChosen(Math.max(0, Math.min(rows.length - 1, chosen + by)));
  };
  return (
    <>
      <p className={styles.parting}>
        <GitFork size={14} />
        <button type="button" onClick={() => setChosen(Math.max(0, parting))}>
          {describeParting(alignment, parting)}
        </button>
        <span className="quiet wide-only">Calls that both make are dimmed.</span>
      </p>
      <VirtualList
        view={view}
        className={styles.steps}
        role="listbox"
        aria-label="Aligned steps"
        aria-activedescendant={`pair-row-${chosen}`}
        tabIndex={0}
        onKeyDown={move}
      >
        {rows.slice(view.start, view.end).map(({ first, second, differs }, at) => {
          const index = view.start + at;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
            <div
              key={index}
              id={`pair-row-${index}`}
              role="option"
              aria-selected={index === chosen}
              className={styles.row}
              data-same={!differs || undefined}
              data-parting={index === parting || undefined}
              onClick={() => setChosen(index)}
            >
              <StepCell step={first} outline={outlines[0][first - 1]} />
              <StepCell step={second} outline={outlines[1][second - 1]} />
            </div>
          );
        })}
      </VirtualList>
      <div className={styles.texts}>
        <StepText run={runs[0]!} step={rows[chosen]?.first ?? 0} />
        <StepText run={runs[1]!} step={rows[chosen]?.second ?? 0} />
      </div>
    </>
  );
}

/** Of a task's retries, the pair that shows the change: the best of the better side against the worst of the other. */
function telling(runs: readonly JudgedRun[], best: boolean): string {
  const faults = ({ causes, passed }: JudgedRun): number => causes.length + (passed === false ? runs.length : 0);
  return runs.toSorted((a, b) => (faults(a) - faults(b)) * (best ? 1 : -1))[0]!.key;
}

export function PairView({ pair, names }: { pair: TaskPair; names: [string, string] }): ReactNode {
  const sides = [pair.first, pair.second];
  const [keys, setKeys] = useState([telling(pair.first, shiftOf(pair) <= 0), telling(pair.second, shiftOf(pair) > 0)]);
  const runs = sides.map((side, at) => side.find(({ key }) => key === keys[at]) ?? side[0]!);
  const { data, error } = useAlignment(runs[0]!, runs[1]!);
  const back = (
    <Button small icon={ArrowLeft} onClick={() => go({ query: queryWith({ pair: undefined }) })}>
      All tasks
    </Button>
  );
  return (
    <Panel title="Side by side" about={pair.task} actions={back} flush className={styles.pair}>
      <div className={styles.heads}>
        {runs.map((run, at) => (
          <div key={names[at]}>
            <a href={sessionHref(run.key)} title={run.file}>
              {names[at]}
            </a>
            {run.passed && <Badge tone="good">Passed</Badge>}
            {run.causes.map((cause) => (
              <Badge key={cause} tone="bad">
                {capitalise(cause)}
              </Badge>
            ))}
            <span className="quiet">{plural(run.steps, "step")}</span>
            {sides[at]!.length > 1 && (
              <select
                aria-label={`Retry of ${names[at]}`}
                value={run.key}
                onChange={({ target }) => setKeys(keys.with(at, target.value))}
              >
                {sides[at]!.map(({ key, causes }, index) => (
                  <option key={key} value={key}>
                    Try {index + 1}: {causes[0] ?? "clean"}
                  </option>
                ))}
              </select>
            )}
          </div>
        ))}
      </div>
      {error && <Notice tone="warn">{error}</Notice>}
      {data && <Steps key={data.keys.join()} alignment={data} runs={runs} />}
    </Panel>
  );
}
