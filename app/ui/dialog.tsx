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

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, wide, footer, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first-focus]")?.focus();
    // A form that begins with a text starts there, and not on the Close button.
    const text = dialog.current?.querySelector<HTMLTextAreaElement>("form > :first-child textarea");
    text?.focus();
    text?.setSelectionRange(text.value.length, text.value.length);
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
