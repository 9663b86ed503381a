import { CircleCheck, CircleX, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import type { Critique } from "../../src/review/critique.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useMay } from "../live/access.ts";
import { serverPost } from "../live/server.ts";
import { Badge, Button, capitalise, Dialog, formatBytes, messageOf, Notice, Row } from "../ui/index.ts";
import { CritiqueBody } from "./critique-card.tsx";
import styles from "./review.module.css";
import { useReviewer } from "./use-reviewer.ts";

interface Opinion {
  /** How many steps the session had when it was sent. */
  steps: number;
  critiques?: Critique[];
  error?: string;
}

/** By session key. A paid answer outlives a visit to another session. */
const useOpinions = create<Record<string, Opinion>>(() => ({}));

export function ModelCritiques({ critiques, source }: { critiques: readonly Critique[]; source: string }): ReactNode {
  return critiques.map((critique) => (
    <div key={critique.reviewer} className={styles.section}>
      <Row>
        <h3>{capitalise(critique.reviewer)} reviewer</h3>
        <Badge tone={critique.passed ? "good" : "bad"} icon={critique.passed ? CircleCheck : CircleX}>
          {critique.passed ? "Passed" : "Failed"}
        </Badge>
        <span className="quiet">{source}</span>
      </Row>
      <CritiqueBody critique={critique} linked />
    </div>
  ));
}

/** Sends the session to the server's model, after showing exactly what would be sent. */
export function ModelReview({ session: key, steps }: { session: string; steps: number }): ReactNode {
  const model = useReviewer()?.model;
  const opinion = useOpinions((opinions) => opinions[key]);
  const [transcript, setTranscript] = useState<string>();
  const mayAsk = useMay("owner");
  if (!model || !mayAsk) return null;

  const record = (outcome: Omit<Opinion, "steps">): void => useOpinions.setState({ [key]: { steps, ...outcome } });
  const fail = (error: unknown): void => record({ error: messageOf(error) });
  const preview = (): Promise<void> =>
    ask(key, async (engine) => (await area(engine, "review")).transcript(key)).then(setTranscript, fail);
  const send = (): void => {
    setTranscript(undefined);
    record({});
    serverPost("/api/reviewer/trace", { transcript })
      .then((response) => response.json())
      .then(record, fail);
  };
  const waiting = opinion !== undefined && !opinion.critiques && !opinion.error;
  return (
    <>
      {opinion?.critiques && (
        <ModelCritiques critiques={opinion.critiques} source={`${model}, up to step ${opinion.steps}`} />
      )}
      {opinion?.error && <Notice tone="bad">{opinion.error}</Notice>}
      <Row>
        <Button small icon={Send} disabled={waiting} onClick={preview}>
          {waiting ? `Waiting for ${model}…` : "Ask a model…"}
        </Button>
      </Row>
      {transcript !== undefined && (
        <Dialog
          title="Ask a model to review this session"
          wide
          onClose={() => setTranscript(undefined)}
          footer={
            <Button variant="primary" icon={Send} onClick={send}>
              Send to {model}
            </Button>
          }
        >
          <p>
            This text ({formatBytes(transcript.length)}) goes to the quality and compliance reviewers. Secrets that
            Driftwatch recognises are masked; check it for others.
          </p>
          <textarea className={styles.transcript} aria-label="Text to be sent" readOnly rows={16} value={transcript} />
        </Dialog>
      )}
    </>
  );
}
