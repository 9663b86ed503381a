import { type Command, InvalidArgumentError } from "commander";
import { MACHINE_NAME } from "../../../live/forwarding.ts";
import { parseOrigin } from "../../server/address.ts";
import { parseDuration } from "../parse-duration.ts";

interface ForwardFlags {
  tokenFile?: string;
  allowHttp?: boolean;
  machine?: string;
  since?: number;
  once?: boolean;
}

function parseMachine(text: string): string {
  if (MACHINE_NAME.test(text)) return text;
  throw new InvalidArgumentError("Give up to 64 letters, digits and the signs . _ @ -");
}

export function define(command: Command): void {
  command
    .description("Send this machine's agent sessions, masked, to a team's server")
    .argument("<url>", "the server, such as https://driftwatch.example.com", parseOrigin)
    .argument("[path...]", "files or folders to send (default: the usual agent folders)")
    .option("--token-file <file>", "holds a token with the role ingest (default: DRIFTWATCH_TOKEN)")
    .option("--machine <name>", "the name that is shown, from now on (default: the host name)", parseMachine)
    .option("--since <age>", "leave out sessions that have been quiet for longer, such as 7d", parseDuration)
    .option("--once", "send what there is, and end")
    .option("--allow-http", "send to another machine without encryption")
    .action(async (origin: string, paths: string[], flags: ForwardFlags) => {
      const [{ forward }, { tokenFor }] = await Promise.all([
        import("../../forward/forward.ts"),
        import("../../forward/token.ts"),
      ]);
      const since = flags.since ? Date.now() - flags.since : 0;
      const { machine, once = false } = flags;
      await forward({ origin, token: tokenFor(origin, flags), paths, machine, since, once });
    });
}
