// The floor: read each file line by line and parse every line, analysing nothing.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

for (const path of process.argv.slice(2)) {
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line) JSON.parse(line);
  }
}
