import type { ReactNode } from "react";

export default function RulesSetting(): ReactNode {
  return null;
}
