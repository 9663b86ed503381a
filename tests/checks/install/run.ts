// npm run check:install [-- NODE…]
// Installs the committed package in each way that a user would, with no compiler on the PATH, and then uses it.
// NODE is the path of a Node program that has its npm beside it. The default is the Node that runs this.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { USES } from "./uses.ts";

/** What npm and git need of the system. A package that compiles finds no make, Python or compiler. */
const SYSTEM = ["sh", "git", "basename", "dirname", "sed", "uname"];

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

function folderOfPrograms(node, folder) {
  mkdirSync(folder, { recursive: true });
  for (const program of [node, join(dirname(node), "npm"), ...SYSTEM.map(onPath)]) {
    symlinkSync(realpathSync(program), join(folder, basename(program)));
  }
  return folder;
}

/** npm keeps the user's registry and cache, but not the variables of the npm that started this script. */
function npm(PATH, cwd, ...args) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE$|INIT_CWD$)/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(own), PATH }, encoding: "utf8", stdio: "pipe" };
  return execFileSync(join(PATH, "npm"), [...args, "--no-audit", "--no-fund", "--prefer-offline"], options);
}

const pack = (PATH, folder, spec) => join(folder, npm(PATH, folder, "pack", "--silent", spec).trim());

function install(PATH, folder, spec, globally) {
  mkdirSync(folder);
  if (globally) {
    // npm passes --global on to the install that prepares a git clone, which breaks it, so a git URL is packed first.
    const tarball = spec.startsWith("git+") ? pack(PATH, folder, spec) : spec;
    npm(PATH, folder, "install", "--global", "--prefix", folder, tarball);
    return { PATH, project: join(folder, "lib"), command: join(folder, "bin/driftwatch") };
  }
  writeFileSync(join(folder, "package.json"), "{}");
  npm(PATH, folder, "install", spec);
  return { PATH, project: folder, command: join(folder, "node_modules/.bin/driftwatch") };
}

async function attempt(name, work) {
  try {
    const result = await work();
    console.log(`  holds  ${name}`);
    return result;
  } catch (error) {
    process.exitCode = 1;
    console.log(`  FAILS  ${name}: ${error.message}`);
  }
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "driftwatch-install-")));
const clone = join(scratch, "clone");
execFileSync("git", ["clone", "--quiet", ".", clone]);
const maker = folderOfPrograms(process.execPath, join(scratch, "bin"));
npm(maker, clone, "ci", "--ignore-scripts");
const SOURCES = { tarball: pack(maker, clone, "."), git: `git+${pathToFileURL(clone)}` };

for (const [index, node] of (process.argv.length > 2 ? process.argv.slice(2) : [process.execPath]).entries()) {
  const PATH = folderOfPrograms(node, join(scratch, `${index}-bin`));
  const version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  for (const [source, spec] of Object.entries(SOURCES)) {
    for (const scope of ["dependency", "global"]) {
      console.log(`Node ${version}, ${source}, ${scope}`);
      const folder = join(scratch, `${index}-${source}-${scope}`);
      const installed = await attempt("installs", () => install(PATH, folder, spec, scope === "global"));
      for (const [name, use] of installed ? Object.entries(USES) : []) {
        await attempt(name, () => use({ ...installed, home: mkdtempSync(join(scratch, "home-")) }));
      }
    }
  }
}
if (process.exitCode) console.log(`The installations are in ${scratch}`);
else rmSync(scratch, { recursive: true });
