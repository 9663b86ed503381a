import { type ReactNode, useId } from "react";
import styles from "./lab.module.css";

interface SliderProps {
  label: string;
  value: number;
  /** The value in words. */
  shown: string;
  min?: number;
  max: number;
  step: number;
  onChange(value: number): void;
}

export function Slider({ label, value, shown, onChange, ...range }: SliderProps): ReactNode {
  const id = useId();
  return (
    <div className={styles.slider}>
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        {...range}
        value={value}
        aria-valuetext={shown}
        onChange={({ target }) => onChange(target.valueAsNumber)}
      />
      <span aria-hidden="true">{shown}</span>
    </div>
  );
}
