import { CircleAlert, Info } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./notice.module.css";
import type { Tone } from "./tone.ts";

interface NoticeProps {
  tone?: Tone;
  actions?: ReactNode;
  children: ReactNode;
}

/** A message in the flow of the page. A `bad` one is announced at once. */
export function Notice({ tone = "neutral", actions, children }: NoticeProps): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      {tone === "bad" || tone === "warn" ? <CircleAlert /> : <Info />}
      <div className={styles.text}>{children}</div>
      {actions}
    </div>
  );
}
