import type { ReactNode } from "react";
import { formatCount, Meter, plural } from "../ui/index.ts";
import { useReading } from "./source.ts";

export function ReadingProgress(): ReactNode {
  const { done, total } = useReading();
  if (done === total) return null;
  const text = `${formatCount(done)} of ${plural(total, "session")}`;
  return <Meter label="Reading the opened files" share={done / total} tone="info" text={text} />;
}
