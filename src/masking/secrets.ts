import { secretsInContext } from "./context.ts";
import { type Secret, withoutOverlaps } from "./finding.ts";
import { certainSecrets, likelyFormats } from "./formats.ts";
import { plainView } from "./plain-view.ts";
import { mayHaveValue } from "./skim.ts";

/** Most strings in parsed JSON are a short word or a date, which show no secret by themselves. */
const HARMLESS = /^(?:[\w-]{0,19}|[\d:.TZ-]{0,30})$/;

/** The kind of the first secret that is known by its format: `password = "dummy"` is none. */
export function certainSecretIn(text: string): string | undefined {
  return withoutOverlaps(certainSecrets(plainView(text)))[0]?.kind;
}

/** Likely secrets, in order and without overlaps. It takes time in proportion to the text. */
export function findSecrets(text: string): Secret[] {
  if (HARMLESS.test(text)) return [];
  const view = plainView(text);
  return withoutOverlaps([...certainSecrets(view), ...likelyFormats(view), ...secretsInContext(view)]);
}

/** As `findSecrets`, but several times faster. It leaves out keys of a known format, which are recognised anywhere. */
export function skimSecrets(text: string): Secret[] {
  return HARMLESS.test(text) ? [] : withoutOverlaps(secretsInContext(plainView(text), mayHaveValue));
}

export function maskOf(kind: string): string {
  return `[masked ${kind}]`;
}

/** @example maskSecrets("DB_PASSWORD=hunter2") // "DB_PASSWORD=[masked password or key]" */
export function maskSecrets(text: string, secrets: readonly Secret[] = findSecrets(text)): string {
  let masked = "";
  let from = 0;
  for (const { kind, start, end } of secrets) {
    masked += text.slice(from, start) + maskOf(kind);
    from = end;
  }
  return masked + text.slice(from);
}
