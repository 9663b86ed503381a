import type { ReactNode } from "react";
import { View } from "../ui/index.ts";

export default function ReviewView(): ReactNode {
  return (
    <View title="Review" about="Whether a result can be trusted.">
      {null}
    </View>
  );
}
