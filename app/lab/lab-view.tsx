import type { ReactNode } from "react";
import { View } from "../ui/index.ts";

export default function LabView(): ReactNode {
  return (
    <View title="Lab" about="Change the costs and watch the policy change.">
      {null}
    </View>
  );
}
