import type { Command } from "commander";
import { EXIT } from "../exit.ts";

export function define(command: Command): void {
  command
    .summary("Say whether each agent's hooks are installed and firing")
    .description("Say which agents are here, and whether their hooks are installed, trusted and firing")
    .option("--project <folder>", "the folder in which you start the agents", ".")
    .option("--json", "print one JSON object")
    .addHelpText("after", "\nExit codes: 0 fine, 1 hooks cannot work, 2 bad input, 3 no session has tried them yet.")
    .action(doctor);
}

async function doctor({ project, json }: { project: string; json?: boolean }): Promise<void> {
  const [{ examineAgents }, { describeHealth }] = await Promise.all([
    import("../../agents/doctor.ts"),
    import("../actions/describe-agents.ts"),
  ]);
  const agents = await examineAgents(project);
  console.log(json ? JSON.stringify({ agents }) : describeHealth(agents));
  if (agents.some(({ problems }) => problems.length > 0)) process.exitCode = EXIT.checkFailed;
  else if (agents.some(({ installed, firing }) => installed && !firing)) process.exitCode = EXIT.undecided;
}
