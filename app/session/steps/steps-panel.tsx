import { Search } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { flushSync } from "react-dom";
import type { RowFilter } from "../../../src/session/queries/rows.ts";
import type { SessionSummary } from "../../../src/session/session.ts";
import { ask } from "../../engine/families.ts";
import { useQuery } from "../../engine/use-query.ts";
import { useKeys } from "../../shell/keys.ts";
import { useLasting } from "../../stores/lasting.ts";
import { setStep } from "../../stores/place.ts";
import { currentCursor } from "../../stores/sessions.ts";
import { formatCount, Panel, plural, Segmented } from "../../ui/index.ts";
import { useSettled } from "../../ui/use-settled.ts";
import { TurnList } from "../slots.ts";
import { useViewing } from "../viewing.ts";
import { Detail } from "./detail.tsx";
import { StepList } from "./step-list.tsx";
import styles from "./steps-panel.module.css";

const FILTERS: Record<string, RowFilter> = {
  "All steps": {},
  Failed: { statuses: ["failed"] },
  Refused: { statuses: ["refused"] },
  "In incidents": { inIncident: true },
  Reads: { lanes: ["look"] },
  Changes: { lanes: ["change"] },
  Checks: { lanes: ["check"] },
};
const AGENTS_LISTED = 300;

/** Shows one agent's steps, or everyone's, and brings the cursor to that agent. */
async function chooseAgent(key: string, agent: number | undefined): Promise<void> {
  useViewing.setState({ agent });
  const step = await ask(key, (engine) => engine.stepOfAgent(key, currentCursor(), agent));
  if (step !== currentCursor()) setStep(step);
}

export function StepsPanel({ session }: { session: SessionSummary }): ReactNode {
  const [typed, setTyped] = useLasting(`search in ${session.key}`, "");
  // A search reads every step's text, so it waits for a pause in the typing.
  const text = useSettled(typed.trim());
  const [kind, setKind] = useLasting(`filter of ${session.key}`, "All steps");
  const agent = useViewing((viewing) => viewing.agent);
  const agents = useQuery((engine, key) => engine.agents(key), []).data;
  const names = useMemo(
    () =>
      agents?.map(({ title, id }, index) => (index === 0 ? "Main agent" : (title ?? `Sub-agent ${id ?? index}`))) ?? [],
    [agents],
  );
  const filter = useMemo(() => ({ ...FILTERS[kind], text: text || undefined, agent }), [kind, text, agent]);
  const search = useRef<HTMLInputElement>(null);
  const turns = useQuery((engine, key) => engine.turnCount(key), []).data ?? 0;
  const [list, setList] = useLasting<"steps" | "turns">(`list of ${session.key}`, "steps");
  const body = useRef<HTMLDivElement>(null);
  /** The list that had the focus is about to go, so the other takes it. */
  function switchTo(next: typeof list): void {
    flushSync(() => setList(next));
    body.current?.querySelector<HTMLElement>("[role=listbox]")?.focus({ preventScroll: true });
  }
  useKeys({
    "/"() {
      switchTo("steps");
      search.current?.select();
    },
    t: () => turns > 1 && switchTo(list === "steps" ? "turns" : "steps"),
  });
  const lists = [
    { value: "steps", label: "Steps" },
    { value: "turns", label: `${formatCount(turns)} turns` },
  ] as const;

  const { failed, refused } = session.statuses;
  const counts = [plural(session.steps, "step"), failed > 0 && `${failed} failed`, refused > 0 && `${refused} refused`];
  return (
    <Panel
      title="Steps"
      flush
      className={styles.panel}
      actions={
        <>
          <span className={styles.counts}>{counts.filter(Boolean).join(" · ")}</span>
          {turns > 1 && <Segmented label="List" options={lists} value={list} onChange={setList} />}
        </>
      }
    >
      <div className={styles.tools} hidden={list === "turns"}>
        <label className={styles.search}>
          <Search />
          <input
            ref={search}
            type="search"
            aria-label="Search steps"
            placeholder="Search"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          />
        </label>
        <select aria-label="Filter steps" value={kind} onChange={(event) => setKind(event.target.value)}>
          {Object.keys(FILTERS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {names.length > 1 && (
          <select
            aria-label="Agent"
            value={agent ?? ""}
            onChange={({ target }) => chooseAgent(session.key, target.value ? Number(target.value) : undefined)}
          >
            <option value="">All agents</option>
            {names.slice(0, AGENTS_LISTED).map((name, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: an agent is known by its index
              <option key={index} value={index}>
                {name}
              </option>
            ))}
          </select>
        )}
      </div>
      <div ref={body} className={styles.list}>
        {list === "steps" ? (
          <StepList session={session} filter={filter} />
        ) : (
          <TurnList count={turns} onOpen={() => switchTo("steps")} />
        )}
      </div>
      <Detail session={session} agents={names} />
    </Panel>
  );
}
