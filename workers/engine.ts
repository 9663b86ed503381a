/** The worker's entry. The first screen needs only the list of formats, so the analysis is fetched when first needed. */
import { expose } from "comlink";
import type { Settings } from "../src/monitor/settings.ts";
import { supportedFormats } from "../src/trace/recogniser.ts";
import type { analysis } from "./analysis.ts";

type Requests = typeof analysis;

let firstSettings: Settings = {};
let loading: Promise<Requests> | undefined;

function load(): Promise<Requests> {
  loading ??= import("./analysis.ts").then(async ({ analysis }) => {
    await analysis.configure(firstSettings);
    return analysis;
  });
  return loading;
}

/**
 * Passes a request on, in the order asked. A worker remembers a failed import, so that is reported as a crash: the page
 * then ends this worker, rejects its requests and offers a fresh one.
 */
function forward(name: keyof Requests): (...args: unknown[]) => Promise<unknown> {
  return (...args) =>
    load().then(
      (requests) => Reflect.apply(requests[name], undefined, args),
      (error) => new Promise(() => reportError(error)),
    );
}

const entry = {
  supportedFormats,
  async configure(settings: Settings): Promise<void> {
    if (loading) await forward("configure")(settings);
    else firstSettings = settings;
  },
};

export type Engine = typeof entry & Requests;

expose(new Proxy(entry, { get: (own, name) => Reflect.get(own, name) ?? forward(name as keyof Requests) }));
