import type { Decoder, Deliver } from "../../trace/compression.ts";

const OUTPUT_BYTES = 256 * 1024;

/** Node's zlib as a decoder. Each push ends when all that its bytes hold has been delivered. */
export async function gunzip(deliver: Deliver): Promise<Decoder> {
  const stream = (await import("node:zlib")).createGunzip({ chunkSize: OUTPUT_BYTES });
  stream.on("data", (bytes: Buffer) => {
    try {
      deliver(bytes);
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
  const ended = new Promise<void>((resolve, reject) => stream.on("end", resolve).on("error", reject));
  return {
    async push(chunk, final): Promise<void> {
      if (final) stream.end();
      // A write that fails leaves it to `ended` to say why.
      const written = new Promise<void>((resolve) => final || stream.write(chunk, (error) => error || resolve()));
      await Promise.race([ended, written]);
      if (stream.errored) await ended;
    },
  };
}
