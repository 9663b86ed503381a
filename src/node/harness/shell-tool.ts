import { spawn } from "node:child_process";
import { once } from "node:events";
import { LONGEST_OUTPUT, type Tool } from "../../harness/agent.ts";
import { bothEnds } from "../../review/transcript.ts";
import { errorCode } from "../store/files.ts";
import { secretFileIn, withoutSecretLines } from "./shell-guard.ts";
import { textTool } from "./text-tool.ts";

/** What programs need to run and to find their tools. Any other variable may hold a secret, whatever its name. */
const PASSED_VARIABLES = [
  "PATH HOME USER LOGNAME SHELL TERM TZ TMPDIR LANG LANGUAGE LC_ALL LC_CTYPE CI NO_COLOR",
  "VIRTUAL_ENV CONDA_PREFIX JAVA_HOME GOPATH GOROOT CARGO_HOME RUSTUP_HOME",
  "SystemRoot SystemDrive ComSpec PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA ProgramFiles",
].flatMap((names) => names.split(" "));
const DEFAULT_TIMEOUT_SECONDS = 300;

export interface ShellOptions {
  timeoutSeconds?: number;
  /** Names of further environment variables that commands get. */
  passEnv?: readonly string[] | undefined;
}

/**
 * A tool that runs shell commands in `folder`. It is no sandbox: a command can do whatever its user can. It gets only
 * a short list of environment variables, and whatever it leaves running is ended.
 */
export function shellTool(
  folder: string,
  { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, passEnv = [] }: ShellOptions = {},
): Tool {
  const env = Object.fromEntries([...PASSED_VARIABLES, ...passEnv].map((name) => [name, process.env[name]]));
  const description = `Run a shell command in the working folder, for at most ${timeoutSeconds} s.`;
  return textTool("run_command", description, ["command"], async ({ command }, signal) => {
    const secrets = secretFileIn(command!, folder);
    if (secrets) throw new Error(`${secrets} is a file of secrets, which is off limits`);
    const grouped = process.platform !== "win32";
    const child = spawn(command!, {
      cwd: folder,
      env,
      shell: true,
      detached: grouped,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let output = "";
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding("utf8").on("data", (text: string) => {
        output = bothEnds(output + text, LONGEST_OUTPUT);
      });
    }
    const endGroup = (): void => {
      try {
        if (child.pid) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
      } catch (error) {
        if (errorCode(error) !== "ESRCH" && errorCode(error) !== "EPERM") throw error;
      }
    };
    // A process left in the background would hold the pipes open.
    child.on("exit", endGroup);
    const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    try {
      const [code] = await once(child, "close", { signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
      if (code !== 0) throw new Error(`exit code ${code}\n${withoutSecretLines(output)}`);
      return withoutSecretLines(output);
    } catch (error) {
      throw timeout.aborted ? new Error(`timed out after ${timeoutSeconds} s\n${withoutSecretLines(output)}`) : error;
    } finally {
      if (child.exitCode === null && child.signalCode === null) endGroup();
      child.stdout.destroy();
      child.stderr.destroy();
    }
  });
}
