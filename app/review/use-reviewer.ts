import { useEffect, useState } from "react";
import { hasServer, serverFetch } from "../live/server.ts";
import { messageOf } from "../ui/index.ts";

export interface ReviewerSetup {
  model: string | null;
  threshold?: number;
  problem?: string;
}

/** Which model the server has. Undefined until it answers. */
export function useReviewer(): ReviewerSetup | undefined {
  const [setup, setSetup] = useState<ReviewerSetup | undefined>(hasServer ? undefined : { model: null });
  useEffect(() => {
    if (!hasServer) return;
    serverFetch("/api/reviewer")
      .then((response) => response.json())
      .then(setSetup, (error) => setSetup({ model: null, problem: messageOf(error) }));
  }, []);
  return setup;
}
