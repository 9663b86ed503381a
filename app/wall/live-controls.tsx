import type { ReactNode } from "react";

export default function LiveControls(): ReactNode {
  return null;
}
