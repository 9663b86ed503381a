import { useEffect, useState } from "react";

const REST_MS = 200;

/** The value, once it has stopped changing. For slow answers about something that is typed or dragged. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, REST_MS, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
