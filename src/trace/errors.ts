/** Outputs are judged by their two ends, so a step's cost does not grow with its output. */
const END_LENGTH = 1000;
const ERROR_LINE = /^.{0,120}(?:\w*(?:Error|Exception):|\berror:|command not found|No such file|\bFAILED\b).{0,160}/m;

/** The line of an output that names what went wrong, if one does. */
export function errorLine(output: string): string | undefined {
  const ends = output.length > 2 * END_LENGTH ? `${output.slice(0, END_LENGTH)}\n${output.slice(-END_LENGTH)}` : output;
  return ERROR_LINE.exec(ends)?.[0].trim();
}

/** Whether an output reads as a failure, for a step that does not state its status. */
export function readsAsFailure(output: string): boolean {
  return /^\s*error/i.test(output.slice(0, 40)) || errorLine(output) !== undefined;
}
