import { type Caller, OWNER } from "../../live/roles.ts";
import type { StoreReader } from "../store/store.ts";
import { hashOfToken, isNamedToken, listTokens, TOKENS_FRESH_MS } from "../store/tokens.ts";
import type { AccessTokens } from "./token.ts";

/** Knows whose a token is. Tokens are compared by their hashes, so timing gives nothing away. */
export class Keyring {
  readonly #store: StoreReader;
  readonly #own: Map<string, Caller>;
  #named: { readAt: number; callers: Promise<Map<string, Caller>> } | undefined;

  constructor(store: StoreReader, { person, hook }: AccessTokens) {
    this.#store = store;
    this.#own = new Map<string, Caller>([
      [hashOfToken(person), { name: OWNER, roles: ["owner"] }],
      [hashOfToken(hook), { name: undefined, roles: ["hook", "ingest"] }],
    ]);
  }

  /** Rejects if the store cannot say whether a named token still stands. */
  async holderOf(token: string): Promise<Caller | undefined> {
    if (!isNamedToken(token)) return this.#own.get(hashOfToken(token));
    const now = performance.now();
    if (!this.#named || now - this.#named.readAt > TOKENS_FRESH_MS)
      this.#named = { readAt: now, callers: this.#read() };
    return (await this.#named.callers).get(hashOfToken(token));
  }

  async #read(): Promise<Map<string, Caller>> {
    return new Map((await listTokens(this.#store)).map(({ hash, name, roles }) => [hash, { name, roles }]));
  }
}
