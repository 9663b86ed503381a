import { type ReactNode, useState } from "react";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Button, Field, Notice } from "../ui/index.ts";
import { bearer, fetchOnce, ServerError, switchToken, token } from "./server.ts";
import { useLive } from "./store.ts";

/** Takes a token or the whole printed address, and tries it before the page gives up the one that it has. */
async function tryToken(typed: string): Promise<void> {
  const given = (URL.canParse(typed.trim()) && new URL(typed.trim()).searchParams.get("token")) || typed.trim();
  await fetchOnce("/api/me", { headers: bearer(given) }).catch((error) => {
    throw error instanceof ServerError && error.status === 401 ? new Error("The server knows no such token.") : error;
  });
  switchToken(given);
}

function TokenDialog({ onClose }: { onClose(): void }): ReactNode {
  const [typed, setTyped] = useState("");
  return (
    <FormDialog title="Give a token" verb="Use it" onSubmit={() => tryToken(typed)} onClose={onClose}>
      <Field label="Token" hint="Your own, from whoever runs this server, or the address that driftwatch printed.">
        <input type="password" required value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </FormDialog>
  );
}

/** The one place that says that the server is down, hangs or does not take the page's token. */
export function ServerNotice(): ReactNode {
  const connection = useLive((live) => live.connection);
  const [asking, setAsking] = useState(false);
  if (connection === "lost") {
    return (
      <Notice tone="warn">
        The server is not answering. The page keeps trying, and will catch up on what it missed.
      </Notice>
    );
  }
  const give = (
    <Button small variant="primary" onClick={() => setAsking(true)}>
      Give a token
    </Button>
  );
  return (
    <>
      <Notice tone={token ? "bad" : "neutral"} actions={give}>
        {token
          ? "The server does not let this page's token read its sessions. It may have been revoked."
          : "The server shows its sessions only to those who have a token."}
      </Notice>
      {asking && <TokenDialog onClose={() => setAsking(false)} />}
    </>
  );
}
