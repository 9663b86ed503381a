import type { Format } from "../format.ts";
import { asBoolean, asList, asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { idOf, textOf } from "./content.ts";
import { type EventWriter, runWriters } from "./writer.ts";

const isStep = (record: unknown): boolean => "tool_ok" in asObject(record);

/** The steps of a run: a bare list of them, or an object that holds one under any name. */
function stepsIn(record: unknown): readonly unknown[] | undefined {
  return [record, ...Object.values(asObject(record))].map(asList).find((list) => isStep(list[0]));
}

/** Logs of ready-made observations (`tool_ok`, `progress_delta`, …): one step a line with `run_id`, or a list of runs. */
export const stepLog: Format = {
  id: "step-log",
  label: "step log",
  rereadable: false,
  recognises: (record) => isStep(record) || stepsIn(record) !== undefined,
  open(emit, { path }) {
    const nextWriter = runWriters(emit, path);
    let loose: EventWriter | undefined;
    return {
      read(record) {
        const steps = isStep(record) ? undefined : stepsIn(record);
        if (steps) {
          const out = nextWriter();
          out.session = idOf(asObject(record).run_id) || out.session;
          for (const step of steps.filter(isStep)) writeStep(out, asObject(step));
        } else if (isStep(record)) {
          loose ??= nextWriter();
          writeStep(loose, asObject(record));
        }
      },
    };
  },
};

function writeStep(out: EventWriter, step: Json): void {
  const newErrors = asNumber(step.error_count_delta) ?? 0;
  const output = textOf(step.output) || (newErrors > 0 ? `Error: the count of errors rose by ${newErrors}` : "");
  out.session = idOf(step.run_id) || out.session;
  out.time = asTime(step.timestamp);
  if (asBoolean(step.has_user_msg)) out.prompt("(The user spoke)");
  out.words(asString(step.llm_text));
  out.usage(undefined, undefined, undefined, step.tokens);
  out.call("step", asString(step.tool_name ?? step.tool) ?? "step", step.input);
  const ok = asBoolean(step.tool_ok);
  const status = ok === undefined ? "unknown" : ok ? "ok" : "failed";
  out.result("step", output, status, asNumber(step.progress_delta));
}
