// npm run check:agents [-- AGENT… CLAIM…]
// Runs the real agents under the built Driftwatch. See "Checks" in docs/development/contributing.md.
import { CLAIMS } from "./claims.ts";
import { installPrograms } from "./install.ts";
import { PROGRAMS } from "./programs.ts";
import { Scene } from "./scene.ts";

const words = process.argv.slice(2);
const known = [...Object.keys(PROGRAMS), ...Object.keys(CLAIMS)];
const unknown = words.find((word) => !known.includes(word));
if (unknown) {
  console.error(`"${unknown}" is no agent and no claim. Choose from: ${known.join(", ")}`);
  process.exit(2);
}

function chosen(table) {
  const named = Object.keys(table).filter((name) => words.includes(name));
  return named.length > 0 ? named : Object.keys(table);
}

installPrograms(chosen(PROGRAMS));
console.log(
  "The agents are real. The model is scripted: it shows what an agent is told, not whether a model heeds it.",
);
for (const agent of chosen(PROGRAMS)) {
  console.log(`\n${agent} ${PROGRAMS[agent].version}`);
  for (const name of chosen(CLAIMS)) {
    const { only, check } = CLAIMS[name];
    if (only && !only.includes(agent)) continue;
    const scene = await Scene.open(agent);
    try {
      console.log(`  holds  ${name}: ${await check(scene)}`);
    } catch (error) {
      process.exitCode = 1;
      console.log(
        `  FAILS  ${name}: ${error.stack}\nThe agent, in ${scene.cwd}, printed:\n${scene.output.slice(-1500)}`,
      );
    } finally {
      await scene.close();
    }
  }
}
