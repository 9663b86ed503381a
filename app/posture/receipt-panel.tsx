import { ReceiptText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useSession } from "../stores/sessions.ts";
import { Button, download, messageOf, Notice, Panel } from "../ui/index.ts";

export function ReceiptPanel(): ReactNode {
  const { key, id, steps } = useSession()!;
  const [error, setError] = useState<string>();
  async function save(): Promise<void> {
    try {
      const text = await ask(key, async (engine) => (await area(engine, "posture")).receipt(key));
      download(`${id}.receipt.json`, text, "application/json");
      setError(undefined);
    } catch (cause) {
      setError(messageOf(cause));
    }
  }
  return (
    <Panel
      title="Receipt"
      about="Every decision as a hash chain, which can be checked against the trace later."
      flush={!error}
      actions={
        <Button small icon={ReceiptText} disabled={steps === 0} onClick={save}>
          Save the receipt
        </Button>
      }
    >
      {error && <Notice tone="bad">{error}</Notice>}
    </Panel>
  );
}
