import { useEffect, useEffectEvent } from "react";

/** Controls that use keys themselves. */
const TYPING = "input, select, textarea, dialog";
const PRESSABLE = "button, a, summary";

/** Acts on single keys, by `KeyboardEvent.key`, unless the user is typing or a dialog is open. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, metaKey, ctrlKey, altKey, defaultPrevented } = event;
    if (metaKey || ctrlKey || altKey || defaultPrevented || !actions[key]) return;
    if (target instanceof Element && target.closest(key === " " ? `${TYPING}, ${PRESSABLE}` : TYPING)) return;
    // Arrows belong to a focused table or diagram that scrolls sideways.
    if (key.startsWith("Arrow") && target instanceof Element && target.scrollWidth > target.clientWidth + 1) return;
    event.preventDefault();
    actions[key](event);
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
