import { create } from "zustand";

interface SteeringDialogs {
  /** By the session's id, which lasts when its card moves or its key changes. */
  open?: { dialog: "note" | "waiting" | "stop"; session: string } | undefined;
  /** Notes that are not sent yet, by session. */
  drafts: ReadonlyMap<string, string>;
}

export const useSteering = create<SteeringDialogs>(() => ({ drafts: new Map() }));

export function openDialog(open: SteeringDialogs["open"]): void {
  useSteering.setState({ open });
}

export function keepDraft(session: string, text: string): void {
  useSteering.setState(({ drafts }) => ({ drafts: new Map(drafts).set(session, text) }));
}
