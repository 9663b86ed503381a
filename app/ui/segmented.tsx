import { type ReactNode, useId } from "react";
import { capitalise } from "./format.ts";
import styles from "./segmented.module.css";

interface SegmentedProps<T> {
  label: string;
  /** Plain values are shown with a capital. */
  options: readonly (T | { value: T; label: ReactNode })[];
  value: T;
  onChange(value: NoInfer<T>): void;
}

/** One choice among a few: a setting, a filter or the tabs of a view. Radio buttons underneath, so arrow keys work. */
export function Segmented<T extends string | number>({
  label,
  options,
  value,
  onChange,
}: SegmentedProps<T>): ReactNode {
  const name = useId();
  const choices = options.map((option) =>
    typeof option === "object" ? option : { value: option, label: capitalise(String(option)) },
  );
  return (
    <div role="radiogroup" aria-label={label} className={styles.group}>
      {choices.map((choice) => (
        <label key={choice.value} className={styles.choice}>
          <input type="radio" name={name} checked={choice.value === value} onChange={() => onChange(choice.value)} />
          {choice.label}
        </label>
      ))}
    </div>
  );
}
