import type { NamedFile } from "./dropped.ts";

export async function fetchSample(sample: string): Promise<NamedFile> {
  const name = `samples/${sample}.jsonl`;
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched (the host answered ${response.status}).`);
  return { name, blob: await response.blob() };
}
