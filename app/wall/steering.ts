import { create } from "zustand";
import { useLive } from "../live/store.ts";
import { usePlace } from "../stores/place.ts";

interface OpenDialog {
  dialog: "note" | "waiting" | "stop" | "resolve" | "fuel";
  /** A task's key, or a hooked session's id, which lasts when a transcript joins it and its key changes. */
  session: string;
}

export const useSteering = create<{ open?: OpenDialog | undefined }>(() => ({}));

export function openDialog(open: OpenDialog | undefined): void {
  useSteering.setState({ open });
}

// Left open, it would come up over another session and seem to be about that one.
usePlace.subscribe(({ view, session }, before) => {
  const isOwn = useLive.getState().sessions.get(session!)?.id === useSteering.getState().open?.session;
  if (view !== before.view || (session !== before.session && !isOwn)) openDialog(undefined);
});
