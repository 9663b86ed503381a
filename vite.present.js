// Runs before a build. During `npm install --global git+…`, npm builds the clone without installing its tools.
try {
  import.meta.resolve("vite");
} catch {
  console.error(`Driftwatch's build tools are not installed. In a clone, run \`npm install\` first.
To install the command from a git URL: npm install --global "./$(npm pack --silent git+URL)"`);
  process.exit(1);
}
