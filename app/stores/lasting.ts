import { create } from "zustand";

const useValues = create<Record<string, unknown>>(() => ({}));

/** State that outlasts its component, so that what was typed or unfolded is still there after a look elsewhere. */
export function useLasting<T>(name: string, initial: T): [T, (value: T) => void] {
  const kept = useValues((values) => values[name]) as T | undefined;
  return [kept ?? initial, (value) => useValues.setState({ [name]: value })];
}
