import { packagePath } from "../store/package-path.ts";

/**
 * An analysis spreads its time over hundreds of functions, and mostly ends before the optimising compiler has got
 * through them. With less inlining and peeling it gets through sooner.
 */
const NODE_20_FLAGS = "--max-inlined-bytecode-size-cumulative=250 --no-turbo-loop-peeling";

/**
 * Keeps compiled code between runs, on Node 22.8 and later. The cache lies with the code and not in the temporary
 * folder, where another user could plant one. A folder that cannot be written only means that there is no cache.
 */
export function cacheCompiledCode(): void {
  const module: object = process.getBuiltinModule("node:module");
  (module as { enableCompileCache?(folder: string): void }).enableCompileCache?.(packagePath("dist/node/cache"));
}

/**
 * For a process of Driftwatch's own that is about to read traces; a library must not do this to its host. Call it once
 * the modules are loaded, since Node's own are cached only for the usual flags. Later versions have other flags, and a
 * quick compiler between the two.
 */
export function tuneForAnalysis(): void {
  if (process.versions.v8.startsWith("11.")) process.getBuiltinModule("node:v8").setFlagsFromString(NODE_20_FLAGS);
}
