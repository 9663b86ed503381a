import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button.tsx";
import styles from "./dialog.module.css";

interface DialogProps {
  title: string;
  /** `full` fills the window, and leaves the scrolling to its content. */
  wide?: boolean | "full";
  /** Buttons along the bottom. */
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** A form starts in its first field, and not on the Close button. */
const FIRST_FOCUS = "[data-first-focus], form :is(input:not([type=radio]), select, textarea)";

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, wide, footer, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    const first = dialog.current?.querySelector<HTMLElement>(FIRST_FOCUS);
    first?.focus();
    // Typing goes on with a draft, but replaces a suggested number.
    if (first instanceof HTMLTextAreaElement) first.setSelectionRange(first.value.length, first.value.length);
    if (first instanceof HTMLInputElement) first.select();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={styles.dialog}
      data-wide={wide || undefined}
      aria-labelledby={id}
      closedby="any"
      onClose={onClose}
    >
      <div className={styles.header}>
        <h2 id={id}>{title}</h2>
        <Button variant="ghost" icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </div>
      <div className={styles.body}>{children}</div>
      {footer && <div className={styles.footer}>{footer}</div>}
    </dialog>
  );
}
