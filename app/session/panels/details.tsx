import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button, Panel, showPanel } from "../../ui/index.ts";
import { DetailPanels } from "../slots.ts";

/** Whoever wants the details of one session wants those of the next. */
const useDetails = create(() => ({ shown: false }));

export function showDetails(): void {
  useDetails.setState({ shown: true });
  // The column can only scroll that far once the panels are in it.
  const show = (): number => requestAnimationFrame(() => showPanel("Details"));
  DetailPanels.preload().then(show, show);
}

/** The panels that few readers need. They cost nothing until they are shown. */
export function Details(): ReactNode {
  const { shown } = useDetails();
  return (
    <>
      <Panel
        title="Details"
        about="Why each action was chosen, Q values, Hawkes intensities, lanes and the receipt."
        flush
        actions={
          <Button
            small
            icon={shown ? ChevronUp : ChevronDown}
            aria-expanded={shown}
            onClick={() => (shown ? useDetails.setState({ shown: false }) : showDetails())}
          >
            {shown ? "Hide" : "Show"}
          </Button>
        }
      />
      {shown && <DetailPanels />}
    </>
  );
}
