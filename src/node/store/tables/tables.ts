import type { StoreWriter } from "../store.ts";
import { catalogueOn } from "./catalogue.ts";
import { documentsOn } from "./documents.ts";
import type { EntryIndex } from "./entries.ts";
import { expiryOn } from "./expiry.ts";
import { joiningOn } from "./joining.ts";
import { logsOn } from "./logs.ts";
import { outboxOn } from "./outbox.ts";
import { sessionsOn } from "./sessions.ts";
import { snapshotsOn } from "./snapshots.ts";
import type { Sql } from "./sql.ts";

/** All that is read and written through one connection, in the SQL that both databases share. */
export function tablesOn(sql: Sql, index: EntryIndex): StoreWriter {
  return {
    ...logsOn(sql),
    ...documentsOn(sql),
    ...outboxOn(sql),
    ...snapshotsOn(sql),
    ...expiryOn(sql),
    ...sessionsOn(sql, index),
    ...catalogueOn(sql),
    ...joiningOn(sql),
  };
}
