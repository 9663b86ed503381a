import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { EpisodeReview } from "../../src/review/evidence.ts";
import { resultOf } from "../../src/review/run.ts";
import type { SessionReview } from "../../workers/queries/review.ts";
import { area } from "../engine/pool.ts";
import { useQuery } from "../engine/use-query.ts";
import { hasServer } from "../live/server.ts";
import { useActivity } from "../stores/activity.ts";
import { hrefOf, usePlace } from "../stores/place.ts";
import { useSession } from "../stores/sessions.ts";
import { Badge, Notice, Panel, plural } from "../ui/index.ts";
import { CritiqueBody, Verdict } from "./critique-card.tsx";
import { ModelCritiques, ModelReview, type ReviewQueries } from "./model-review.tsx";
import { useReviewFailure } from "./review-flag.tsx";
import { OutcomeBadge, Stages } from "./stages.tsx";

/** The review reads every step's text again. A long session waits until it is loaded, a huge one until the panel is seen. */
const MOST_STEPS = { atOnce: 500, unseen: 5000 };

export default function ReviewPanel(): ReactNode {
  const session = useSession();
  const loading = useActivity(({ jobs }) => jobs > 0);
  const [seen, setSeen] = useState(false);
  const watch = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver((entries) =>
      setSeen((was) => was || entries.some((entry) => entry.isIntersecting)),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const wanted =
    session !== undefined &&
    (session.steps <= MOST_STEPS.atOnce || (!loading && (seen || session.steps <= MOST_STEPS.unseen)));
  const { data, error } = useQuery(
    wanted && (async (engine, key) => (await area<ReviewQueries>(engine, "review")).review(key)),
    [],
  );

  const failure = data && !data.critique.passed ? data.critique.verdict_reason : undefined;
  useEffect(() => {
    useReviewFailure.setState({ failure });
    return () => useReviewFailure.setState({ failure: undefined });
  }, [failure]);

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
  const verdict = data && (
    <>
      <Badge>Rule-based</Badge>
      <Verdict passed={data.critique.passed}>{data.critique.passed ? "No contradiction found" : "Failed"}</Verdict>
    </>
  );
  return (
    <Panel title="Review" about="The agent's last words, checked against what its steps show." actions={verdict}>
      {error && <Notice tone="bad">{error}</Notice>}
      {data && <Evidence key={session?.key} review={data} />}
      {!data && !error && (
        <p ref={(element) => (element ? watch(element) : undefined)} className="quiet">
          Reading the steps…
        </p>
      )}
      {data && <ModelCritiques critiques={data.recorded} source="recorded in the trace" />}
      {data && session && <ModelReview session={session.key} steps={session.steps} />}
    </Panel>
  );
}

function labelOf({ prompt, from, to, critique }: EpisodeReview): string {
  const outcome = !critique.passed
    ? "failed"
    : critique.issues.length > 0
      ? plural(critique.issues.length, "issue")
      : "no issues";
  return `${from > 0 ? `Steps ${from}–${to}` : "No steps"}, ${outcome}: ${prompt.slice(0, 60)}`;
}

function Evidence({ review: { critique, episodes } }: { review: SessionReview }): ReactNode {
  const [chosen, choose] = useState(-1);
  const episode = episodes[chosen];
  return (
    <>
      {episodes.length > 1 && (
        <select aria-label="Episode" value={chosen} onChange={(event) => choose(Number(event.target.value))}>
          <option value={-1}>Whole session, {plural(episodes.length, "episode")}</option>
          {episodes.map((each, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: episodes are only ever appended
            <option key={index} value={index}>
              {labelOf(each)}
            </option>
          ))}
        </select>
      )}
      <CritiqueBody critique={episode?.critique ?? critique} linked />
      {!(episode ?? episodes.at(-1))?.finished && (
        <p className="quiet">There are no last words here yet, so only the steps were checked.</p>
      )}
    </>
  );
}
