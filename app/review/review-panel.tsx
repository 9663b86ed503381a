import { X } from "lucide-react";
import type { ReactNode } from "react";
import { resultOf } from "../../src/review/run.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useQuery } from "../engine/use-query.ts";
import { hasServer } from "../live/server.ts";
import { useViewing } from "../session/viewing.ts";
import { hrefOf, usePlace } from "../stores/place.ts";
import { useSession } from "../stores/sessions.ts";
import { Badge, Button, CopyButton, Notice, Panel } from "../ui/index.ts";
import { AccountView } from "./account.tsx";
import { ModelCritiques, ModelReview } from "./model-review.tsx";
import { OutcomeBadge, Stages } from "./stages.tsx";

export default function ReviewPanel(): ReactNode {
  const session = useSession();
  const chosen = useViewing((viewing) => viewing.turn);
  const turn = chosen?.account;
  const { data, error } = useQuery(async (engine, key) => (await area(engine, "review")).review(key, turn), [turn]);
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
          <a
            href={hrefOf({
              ...usePlace.getState(),
              view: "review",
              query: String(new URLSearchParams({ run: data.run.id })),
            })}
          >
            Open the queue
          </a>
        )}
      </Panel>
    );
  }
  const { key, steps } = session;
  const markdown = (): Promise<string> =>
    ask(key, async (engine) => (await area(engine, "review")).markdown(key, turn));
  const isTalk = chosen !== undefined && turn === undefined;
  const actions = (
    <>
      {chosen && (
        <Button small icon={X} title="Show the whole session" onClick={() => useViewing.setState({ turn: undefined })}>
          Turn {chosen.number}
        </Button>
      )}
      <CopyButton small variant="ghost" text={markdown} disabled={!data || isTalk}>
        Copy as Markdown
      </CopyButton>
    </>
  );
  return (
    <Panel
      title="Review"
      about={`What it did${chosen ? " in this turn" : ""}, and its claims beside the steps that bear on them.`}
      actions={actions}
      empty={isTalk && "This turn finished no call, and claimed nothing that steps could show."}
    >
      {error && <Notice tone="bad">{error}</Notice>}
      {data && <AccountView key={turn} account={data.account} />}
      {!data && !error && <p className="quiet">Loading…</p>}
      {data && <ModelCritiques critiques={data.recorded} source="recorded in the trace" />}
      {data && <ModelReview session={key} steps={steps} />}
    </Panel>
  );
}
