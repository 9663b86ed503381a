/** How the page writes numbers and times. An unknown value is a dash, never a zero. */

export { messageOf } from "../../src/trace/input-error.ts";
export { plural } from "../../src/trace/plural.ts";

const UNKNOWN = "–";

type Format = (value: number | undefined) => string;

function known(write: (value: number) => string): Format {
  return (value) => (value === undefined || Number.isNaN(value) ? UNKNOWN : write(value));
}

function numbers(options: Intl.NumberFormatOptions): Format {
  return known(new Intl.NumberFormat("en", options).format);
}

/** 12,345 */
export const formatCount = numbers({ maximumFractionDigits: 0 });
/** 12.3K */
export const formatCompact = numbers({ notation: "compact", maximumFractionDigits: 1 });
/** 0.42 as 42%, and 0.004 as 0.4% */
export const formatPercent = known((share) => `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`);
/** A rank from 0 to 1 as 38 / 100, since a percentage would read as a probability. */
export const formatRank = known((rank) => `${Math.round(100 * rank)} / 100`);
export const formatDollars = numbers({ style: "currency", currency: "USD" });

/** −0.54, with a true minus sign. */
export function formatNumber(value: number | undefined, digits = 2): string {
  return value === undefined ? UNKNOWN : value.toFixed(digits).replace("-", "−");
}

export const formatBytes = known((bytes) => {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
});

/** Milliseconds as 40 ms, 4.1 s, 3m 05s or 2h 10m. */
export const formatDuration = known((ms) => {
  if (ms < 100) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const pair = (count: number, large: string, small: string): string =>
    `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, "0")}${small}`;
  const seconds = Math.round(ms / 1000);
  return seconds < 3600 ? pair(seconds, "m", "s") : pair(Math.round(seconds / 60), "h", "m");
});

/** Milliseconds since 1970 as a date in the user's zone. */
export const formatDay = known(new Intl.DateTimeFormat(undefined, { dateStyle: "medium" }).format);

/** Milliseconds since 1970 as a date and time in the user's zone. */
export const formatTime = known((time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
);

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
