import { BellOff, Flag, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Incident } from "../../src/monitor/assessment.ts";
import type { Feedback } from "../../src/posture/feedback.ts";
import { recall } from "../../src/posture/memory.ts";
import { useSession } from "../stores/sessions.ts";
import { Badge, Button, messageOf, Notice } from "../ui/index.ts";
import { giveFeedback, useMemory } from "./memory.ts";

export default function IncidentFeedback({ incident }: { incident: Incident }): ReactNode {
  const project = useSession()?.cwd ?? "";
  const { memory, error: unreadable } = useMemory(project);
  const [error, setError] = useState<string>();
  const known = recall(memory, incident.fingerprint);
  const judge = (judgement: Feedback["judgement"]) => (): Promise<void> =>
    giveFeedback({ project, pattern: incident.fingerprint, judgement, example: incident.finding }).then(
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
      <Button
        small
        variant="ghost"
        icon={known ? Undo2 : BellOff}
        title={known ? undefined : `Stop notifying of this pattern ${scope}. It stays visible.`}
        onClick={judge(known ? "undo" : "tolerance")}
      >
        {known ? "Undo" : "Not a problem"}
      </Button>
      {!known && (
        <Button
          small
          variant="ghost"
          icon={Flag}
          title={`Mark this pattern as a known problem ${scope}.`}
          onClick={judge("threat")}
        >
          Real problem
        </Button>
      )}
      {(error ?? unreadable) && <Notice tone="bad">{error ?? unreadable}</Notice>}
    </>
  );
}
