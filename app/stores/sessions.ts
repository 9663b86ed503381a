import { usePlace } from "./place.ts";

/** The step that every panel shows. */
export function useCursor(): number {
  return usePlace((place) => place.step ?? 1);
}
