import { CircleCheck, Repeat2, TrendingDown, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { openFiles } from "../files/open.ts";
import { fetchSample } from "../files/sample.ts";
import styles from "./samples.module.css";

const SAMPLES = [
  {
    name: "Healthy",
    tone: "good",
    icon: CircleCheck,
    about: "Writes the test first. One failure is no alarm.",
  },
  { name: "Loop", tone: "bad", icon: Repeat2, about: "Flips one number to and fro while the same test fails." },
  { name: "Cascade", tone: "bad", icon: TrendingDown, about: "Forces an upgrade, and each fix breaks something new." },
  { name: "Recovery", tone: "warn", icon: Undo2, about: "Guesses for a while, then finds the cause and finishes." },
] as const;

export function Samples(): ReactNode {
  return (
    <div className={styles.samples}>
      <h2>
        Or try a sample <span>Scripted sessions, analysed like any other</span>
      </h2>
      <ul>
        {SAMPLES.map(({ name, tone, icon: Icon, about }) => (
          <li key={name}>
            <button
              type="button"
              data-tone={tone}
              onClick={() => openFiles(Promise.all([fetchSample(name.toLowerCase())]))}
            >
              <Icon />
              <strong>{name}</strong>
              <span>{about}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
