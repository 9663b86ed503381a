/**
 * A snapshot holds unmasked text. That of a file is encrypted under a hash of the file's own bytes, which the store does
 * not have, so it tells nothing to whoever cannot read the file. A log's needs no key: the log lies beside it.
 */

import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { deflate, inflateSync } from "node:zlib";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export async function seal(bytes: Uint8Array, key: Uint8Array | undefined): Promise<Uint8Array> {
  const compressed = await promisify(deflate)(bytes, { level: 1 });
  if (!key) return compressed;
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(compressed), cipher.final(), cipher.getAuthTag()]);
}

/** Throws if the key is another, or the bytes are damaged. */
export function unseal(sealed: Uint8Array, key: Uint8Array | undefined): Uint8Array {
  if (!key) return inflateSync(sealed);
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return inflateSync(Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]));
}
