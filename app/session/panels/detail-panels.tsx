import type { ReactNode } from "react";
import { LanesPanel } from "../../posture/lanes-panel.tsx";
import { ReceiptPanel } from "../../posture/receipt-panel.tsx";
import { HawkesPanel } from "./hawkes-panel.tsx";
import { WhyPanel } from "./why-panel.tsx";

export default function DetailPanels(): ReactNode {
  return (
    <>
      <WhyPanel />
      <HawkesPanel />
      <LanesPanel />
      <ReceiptPanel />
    </>
  );
}
