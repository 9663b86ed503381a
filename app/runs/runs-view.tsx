import type { ReactNode } from "react";
import { View } from "../ui/index.ts";

export default function RunsView(): ReactNode {
  return (
    <View title="Runs" about="Whether this agent is fit to ship, judged over many runs.">
      {null}
    </View>
  );
}
