import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Global set-up: gives a run one folder for all its scratch folders, and removes it at the end. */
export default function keepScratchTogether() {
  const folder = mkdtempSync(join(tmpdir(), "driftwatch-"));
  // A database server in a test runs as another user.
  chmodSync(folder, 0o755);
  process.env.DRIFTWATCH_SCRATCH = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
