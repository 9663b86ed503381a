/** Numbers as flags take them. */
import { InvalidArgumentError } from "commander";

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^[+-]?\d{1,10}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number${Number.isFinite(least) ? `, at least ${least}` : ""}.`);
  };
}

export const parseCount = wholeNumber(1);

function shareIn(text: string): number {
  return text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
}

export function parseShare(text: string): number {
  const share = shareIn(text);
  if (!(/\d/.test(text) && share >= 0 && share <= 1))
    throw new InvalidArgumentError("Give a share, such as 0.05 or 5%.");
  return share;
}

export function parseBudget(text: string): number {
  const budget = shareIn(text);
  if (!(budget > 0 && budget < 1)) throw new InvalidArgumentError("Give a share of clean runs, such as 0.02 or 2%.");
  return budget;
}
