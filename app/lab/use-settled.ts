import { useEffect, useState } from "react";

const REST_MS = 200;

/** The value, once it has stopped changing. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, REST_MS, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
