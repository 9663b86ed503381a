import { Argument, Command } from "commander";
import { InputError } from "../../../trace/input-error.ts";
import type { ServiceCommand } from "../../service/service.ts";
import { judgeFrom } from "../judge-flags.ts";
import { settingsFrom } from "../settings-flags.ts";

const EXAMPLES = `
Examples:
  driftwatch service install                       the server
  driftwatch service install --retain 90d          the same, with its options
  driftwatch service install forward https://HOST  send sessions to a team`;

/** Parses a command's arguments as it would, so that a typo is met now and not in a log. */
async function parsed(name: ServiceCommand, args: string[]): Promise<Command> {
  const command = new Command(`driftwatch ${name}`).exitOverride();
  (await (name === "serve" ? import("./serve.ts") : import("./forward.ts"))).define(command);
  return command.action(() => {}).parse(args, { from: "user" });
}

async function install(given: string[]): Promise<void> {
  const name = given[0] === "forward" ? "forward" : "serve";
  const args = given[0] === name ? given.slice(1) : given;
  const command = await parsed(name, args);
  const { namedRoot } = await import("../../indexing/folders.ts");
  for (const path of command.processedArgs.at(-1) as string[]) namedRoot(path);
  const service = await import("../../service/service.ts");
  if (name === "forward") {
    if (command.opts().once) throw new InputError("A service keeps running, so leave out --once.");
    (await import("../../forward/token.ts")).tokenFor(command.processedArgs[0], command.opts());
    return console.log(await service.install(name, args));
  }
  const [{ originOf }, { ownerAccess }] = await Promise.all([
    import("../../server/address.ts"),
    import("../../server/token.ts"),
  ]);
  const { host, port, publicUrl } = command.opts();
  if (port === 0) throw new InputError("A service needs a fixed --port, or nobody could find it.");
  // A server that cannot start would only be started again and again.
  await settingsFrom(command.opts());
  await judgeFrom(command.opts());
  const { shownAt } = await ownerAccess();
  console.log(await service.install(name, ["--no-open", ...args]));
  console.log(`Driftwatch is at ${shownAt(publicUrl ?? originOf(host, port))}`);
}

export function define(command: Command): void {
  command.description("Keep Driftwatch running on this machine, through systemd or launchd");
  command
    .command("install")
    .description("Start the server now and at every login. Run it again to change the arguments")
    .argument("[arguments...]", "those of the server or, after `forward`, of that command")
    .allowUnknownOption()
    .addHelpText("after", EXAMPLES)
    .action(install);
  command
    .command("uninstall")
    .description("Stop and remove the services")
    .addArgument(new Argument("[command]", "only this one").choices(["serve", "forward"]))
    .action(async (only) => console.log((await import("../../service/service.ts")).uninstall(only)));
}
