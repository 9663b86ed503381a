import type { ReactNode } from "react";
import { View } from "../ui/index.ts";

export default function WallView(): ReactNode {
  return (
    <View title="Wall" about="Every session, those that need you first.">
      {null}
    </View>
  );
}
