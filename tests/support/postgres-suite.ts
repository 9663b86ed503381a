import { beforeAll, describe } from "vitest";
import { startPostgres, withoutPostgres } from "./postgres.ts";

/** Tests that share one throwaway PostgreSQL. `define` is given an object that has its methods once they run. */
export function describeOnPostgres(define) {
  describe.skipIf(withoutPostgres)("on PostgreSQL", () => {
    const postgres = {};
    beforeAll(async () => Object.assign(postgres, await startPostgres()).remove, 60_000);
    define(postgres);
  });
}
