import { create } from "zustand";

interface OpenDialog {
  dialog: "note" | "waiting" | "stop" | "resolve" | "fuel";
  /** A task's key, or a hooked session's id, which lasts when a transcript joins it and its key changes. */
  session: string;
}

export const useSteering = create<{ open?: OpenDialog | undefined }>(() => ({}));

export function openDialog(open: OpenDialog | undefined): void {
  useSteering.setState({ open });
}
