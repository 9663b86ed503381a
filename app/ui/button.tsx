import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import styles from "./button.module.css";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  /** The name and tooltip of a button that shows only an icon. */
  label?: string;
  /** Work that returns a promise is done once, however eagerly the button is pressed. */
  onClick?(event: MouseEvent<HTMLButtonElement>): unknown;
}

/** Shared by all buttons, since what the first half of a double click does can put another under the pointer. */
let lastClickBeganWork = false;

export function Button({
  variant = "default",
  small,
  icon: Icon,
  label,
  className = "",
  onClick,
  children,
  ...rest
}: ButtonProps): ReactNode {
  // What it said when its work began. A button that has since turned into Cancel may be pressed.
  const working = useRef<string>(undefined);
  async function press(event: MouseEvent<HTMLButtonElement>): Promise<void> {
    const words = event.currentTarget.textContent;
    if (working.current === words || (event.detail > 1 && lastClickBeganWork)) return;
    const work = onClick?.(event);
    lastClickBeganWork = work instanceof Promise;
    working.current = words;
    try {
      await work;
    } finally {
      working.current = undefined;
    }
  }
  return (
    <button
      type="button"
      className={`${styles.button} ${className}`}
      data-variant={variant}
      data-small={small || undefined}
      data-square={children === undefined || undefined}
      aria-label={label}
      title={label}
      onClick={press}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

const CONFIRMATION_MS = 1600;

/** Copies `text`, or what it resolves to, and says whether that worked. */
export function CopyButton({
  text,
  children,
  ...rest
}: ButtonProps & { text: string | (() => Promise<string>) }): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(setOutcome, CONFIRMATION_MS, undefined);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async (): Promise<void> => navigator.clipboard.writeText(typeof text === "string" ? text : await text());
  return (
    <Button
      icon={outcome === "Copied" ? Check : Copy}
      aria-live="polite"
      onClick={() =>
        copy().then(
          () => setOutcome("Copied"),
          () => setOutcome("Could not copy"),
        )
      }
      {...rest}
    >
      {outcome === "Copied" && children === undefined ? undefined : (outcome ?? children)}
    </Button>
  );
}
