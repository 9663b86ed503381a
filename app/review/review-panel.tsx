import { type ReactNode, useState } from "react";
import { resultOf } from "../../src/review/run.ts";
import type { SessionReview } from "../../workers/queries/review.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useQuery } from "../engine/use-query.ts";
import { hasServer } from "../live/server.ts";
import { hrefOf, usePlace } from "../stores/place.ts";
import { useSession } from "../stores/sessions.ts";
import { Badge, CopyButton, Notice, Panel, plural } from "../ui/index.ts";
import styles from "./account.module.css";
import { AccountView } from "./account.tsx";
import { ModelCritiques, ModelReview, type ReviewQueries } from "./model-review.tsx";
import { OutcomeBadge, Stages } from "./stages.tsx";

export default function ReviewPanel(): ReactNode {
  const session = useSession();
  const [turn, setTurn] = useState<number>();
  const { data, error } = useQuery(
    async (engine, key) => (await area<ReviewQueries>(engine, "review")).review(key, turn),
    [turn],
  );
  if (!session) return null;

  if (data?.run) {
    const badges = (
      <>
        {data.run.scripted && <Badge>Scripted</Badge>}
        <OutcomeBadge run={data.run} />
      </>
    );
    return (
      <Panel title="Review" about="This session is a run of the review loop." actions={badges}>
        <Stages run={data.run} />
        {hasServer && resultOf(data.run).waiting && (
          <a href={hrefOf({ ...usePlace.getState(), view: "review" })}>Open the queue</a>
        )}
      </Panel>
    );
  }
  const { key, steps } = session;
  const markdown = (): Promise<string> =>
    ask(key, async (engine) => (await area<ReviewQueries>(engine, "review")).markdown(key, turn));
  const actions = data && (
    <>
      {data.turns.length > 1 && <TurnChoice turns={data.turns} turn={turn} onChoose={setTurn} />}
      <CopyButton small text={markdown}>
        Copy as Markdown
      </CopyButton>
    </>
  );
  return (
    <Panel
      title="Review"
      about="What it did, and its claims beside the steps that bear on them. By fixed rules."
      actions={actions}
    >
      {error && <Notice tone="bad">{error}</Notice>}
      {data && <AccountView key={turn} account={data.account} />}
      {!data && !error && <p className="quiet">Loading…</p>}
      {data && <ModelCritiques critiques={data.recorded} source="recorded in the trace" />}
      {data && <ModelReview session={key} steps={steps} />}
    </Panel>
  );
}

interface TurnChoiceProps {
  turns: SessionReview["turns"];
  turn: number | undefined;
  onChoose(turn: number | undefined): void;
}

function TurnChoice({ turns, turn, onChoose }: TurnChoiceProps): ReactNode {
  return (
    <select
      aria-label="Turn"
      className={styles.turns}
      value={turn ?? ""}
      onChange={({ target: { value } }) => onChoose(value === "" ? undefined : Number(value))}
    >
      <option value="">Whole session, {plural(turns.at(-1)!.index + 1, "turn")}</option>
      {turns.map(({ index, prompt, from, to, failed }) => (
        <option key={index} value={index}>
          {`${failed ? "Failed · " : ""}${from > 0 ? `Steps ${from}–${to}` : "No steps"}: ${prompt.slice(0, 60)}`}
        </option>
      ))}
    </select>
  );
}
