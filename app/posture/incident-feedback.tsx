import { BellOff, Flag, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Incident } from "../../src/monitor/assessment.ts";
import type { Feedback } from "../../src/posture/feedback.ts";
import { recall } from "../../src/posture/memory.ts";
import { useMay } from "../live/access.ts";
import { markEpisode, unmarkEpisode } from "../runs/labels.ts";
import { useSession } from "../stores/sessions.ts";
import { Badge, Button, messageOf, Notice } from "../ui/index.ts";
import { giveFeedback, useMemory } from "./memory.ts";

export default function IncidentFeedback({ incident }: { incident: Incident }): ReactNode {
  const session = useSession();
  const project = session?.cwd ?? "";
  const { memory, error: unreadable } = useMemory(project);
  const [error, setError] = useState<string>();
  const mayJudge = useMay("control");
  const known = recall(memory, incident.fingerprint);
  /** A real problem is also an episode to train on. A broken rule is not the detector's to find. */
  const mark = async (judgement: Feedback["judgement"]): Promise<void> => {
    const { kind, from, to, raisedAt } = incident;
    if (!session || kind === "rule" || from === 0) return;
    if (judgement === "threat") await markEpisode(session, kind, { from, evident: Math.max(from, raisedAt), to });
    else if (known?.store === "threat") await unmarkEpisode(session, from);
  };
  const judge = (judgement: Feedback["judgement"]) => (): Promise<void> =>
    giveFeedback({ project, pattern: incident.fingerprint, judgement, example: incident.finding })
      .then(() => mark(judgement))
      .then(
        () => setError(undefined),
        (cause: unknown) => setError(`Not saved: ${messageOf(cause)}`),
      );
  const scope = project ? "in this project" : "in sessions that name no project";
  return (
    <>
      {known && (
        <Badge tone={known.store === "tolerance" ? "neutral" : "bad"}>
          {known.store === "tolerance" ? "Tolerated: will not notify" : "Known problem"}
        </Badge>
      )}
      {/* One button in both states, so that the keyboard's focus stays on it. */}
      {mayJudge && (
        <Button
          small
          variant="ghost"
          icon={known ? Undo2 : BellOff}
          title={known ? undefined : `Stop notifying of this pattern ${scope}. It stays visible.`}
          onClick={judge(known ? "undo" : "tolerance")}
        >
          {known ? "Undo" : "Not a problem"}
        </Button>
      )}
      {mayJudge && !known && (
        <Button
          small
          variant="ghost"
          icon={Flag}
          title={`Mark this pattern as a known problem ${scope}, and these steps as an episode to train on.`}
          onClick={judge("threat")}
        >
          Real problem
        </Button>
      )}
      {(error ?? unreadable) && <Notice tone="bad">{error ?? unreadable}</Notice>}
    </>
  );
}
