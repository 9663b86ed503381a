import { createHmac, randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { type ForwardedFile, LONGEST_PATH } from "../../live/forwarding.ts";
import { maskText } from "../../masking/masker.ts";
import { dataPath, readVersioned, writeJson } from "../store/files.ts";
import { withLock } from "../store/lock.ts";

interface Saved {
  version: 1;
  /** It is kept because a laptop's host name can change with its network. */
  machine: string;
  secret: string;
}

/** This machine, as one server knows it. */
export class Identity {
  readonly machine: string;
  readonly #secret: string;

  static async load(origin: string, machine: string | undefined): Promise<Identity> {
    const file = dataPath("forward.json");
    const saved = await withLock(file, () => {
      const before = readVersioned<Saved>(file, 1);
      const own = /[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}/u.exec(hostname())?.[0] ?? "machine";
      const secret = before?.secret ?? randomBytes(32).toString("hex");
      const now: Saved = { version: 1, machine: machine ?? before?.machine ?? own, secret };
      if (now.machine !== before?.machine) writeJson(file, now);
      return now;
    });
    return new Identity(saved.machine, `${saved.secret} ${origin}`);
  }

  private constructor(machine: string, secret: string) {
    this.machine = machine;
    this.#secret = secret;
  }

  /** A hash from which the server cannot guess the text, however short that is. */
  hash(text: string): string {
    return createHmac("sha256", this.#secret).update(text).digest("hex").slice(0, 32);
  }

  fileOf(name: string): ForwardedFile {
    const path = maskText(name).slice(-LONGEST_PATH).replace(/^\//, "");
    return { machine: this.machine, key: this.hash(`file ${name}`), path: path.replace(/[\p{Cc}\p{Cs}]/gu, "_") };
  }
}
