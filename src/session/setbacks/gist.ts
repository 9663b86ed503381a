/** What stays the same in an error from one time to the next. */

/** An HTTP status of failure: it opens the line, follows a word that announces one, or is followed by its name. */
const STATUSES = [
  /(?:^|\b(?:https?(?:\/[\d.]+)?|status|code|error|returned|responded|with|got)\W{1,4})([45]\d\d)(?![\w.]\w)/i,
  /\b([45]\d\d)\W{1,2}(?:Bad|Unauth|Forbidden|Not Found|Conflict|Unproc|Too Many|Internal|Serv|Gateway|Overloaded)/i,
];

export function statusIn(error: string): string | undefined {
  const spaced = error.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  return STATUSES.map((status) => status.exec(spaced)?.[1]).find(Boolean);
}
