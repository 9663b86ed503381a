import { type ReactNode, useId, useState } from "react";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import styles from "./form-dialog.module.css";
import { messageOf } from "./format.ts";
import { Notice } from "./notice.tsx";

interface FormDialogProps {
  title: string;
  /** The words on the button that sends it. */
  verb: string;
  danger?: boolean;
  onSubmit(): Promise<void>;
  onClose(): void;
  children: ReactNode;
}

/** Closes once `onSubmit` succeeds. If that fails, it says why and keeps what was typed. */
export function FormDialog({ title, verb, danger, onSubmit, onClose, children }: FormDialogProps): ReactNode {
  const form = useId();
  const [sending, setSending] = useState<{ error?: string }>();
  const busy = sending !== undefined && sending.error === undefined;
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant={danger ? "danger" : "primary"} disabled={busy}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={onClose}>
      <form
        id={form}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          setSending({});
          onSubmit().then(onClose, (error: unknown) => setSending({ error: messageOf(error) }));
        }}
      >
        {children}
        {sending?.error && <Notice tone="bad">{sending.error}</Notice>}
      </form>
    </Dialog>
  );
}
