import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";
import { privateFields } from "./vite.private-fields.ts";

const BASE =
  "json input-error clip plural limits recent events errors text source tokens group-by markdown formats/task-event";
/** Node takes most of a millisecond over each file that it imports, so what is loaded together is one file. */
const NODE_CHUNKS = [
  { name: "base", test: new RegExp(`src/trace/(?:${BASE.replaceAll(" ", "|")})\\.ts`) },
  {
    name: "files",
    test: /src\/node\/(?:store\/(?:files|file-errors|package-path)|cli\/(?:exit|terminal)|input\/(?:tune-v8|agent-homes))\.ts/,
  },
  { name: "facts", test: /src\/facts\/step\.ts|src\/rules\/invariant-monitor\.ts/ },
  { name: "monitor", test: /src\/monitor\/monitor\.ts/ },
  { name: "analysis", test: /src\/session\/(?:family|report|verdict|session)\.ts/ },
  { name: "input", test: /src\/node\/input\/(?:sources|families)\.ts/ },
].map((group, at, all) => ({ ...group, priority: all.length - at }));

export default defineConfig({
  // Relative addresses let the page work from any static host, under any sub-path.
  base: "./",
  // `npm start` builds first, and the address that it then prints should not follow a list of every chunk.
  logLevel: "warn",
  plugins: [privateFields(), react()],
  worker: { format: "es" },
  builder: {},
  environments: {
    client: { build: { outDir: "dist/page", assetsInlineLimit: 0, reportCompressedSize: false } },
    node: {
      consumer: "server",
      // Most commands or the server load these, and bundling spares Node finding and scanning their files.
      resolve: { noExternal: ["commander", "unbash", "hono", "@hono/node-server"] },
      build: {
        outDir: "dist/node",
        target: "node20",
        copyPublicDir: false,
        rolldownOptions: {
          output: { codeSplitting: { groups: NODE_CHUNKS } },
          input: {
            cli: "src/node/cli.ts",
            "index-worker": "src/node/indexing/worker.ts",
            index: "src/index.ts",
            gates: "src/entries/gates.ts",
            "families-worker": "src/node/input/families-worker.ts",
            posture: "src/entries/posture.ts",
            review: "src/entries/review.ts",
            share: "src/entries/share.ts",
            harness: "src/node/entries/harness.ts",
            langgraph: "src/node/entries/langgraph.ts",
            "ai-sdk": "src/node/entries/ai-sdk.ts",
            tools: "src/node/entries/tools.ts",
          },
        },
      },
    },
    // Agents start these twice for each call, and Node starts CommonJS sooner than a module.
    relay: {
      consumer: "server",
      resolve: { noExternal: ["unbash"] },
      build: {
        outDir: "dist/relay",
        // Scanning the source is a good part of the rules hook's time.
        minify: true,
        target: "node20",
        copyPublicDir: false,
        rolldownOptions: {
          input: { relay: "src/node/relay.ts", rules: "src/node/rules-entry.ts" },
          output: { format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
        },
      },
    },
  },
  test: { include: ["tests/**/*.test.ts"], testTimeout: 60_000, globalSetup: "tests/support/scratch.ts" },
});
