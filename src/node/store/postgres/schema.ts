import { InputError } from "../../../trace/input-error.ts";
import type { Client } from "./client.ts";

/** The first of the two numbers that name each advisory lock of ours: "drif" and "twat" in ASCII. */
export const LOCKS = { upgrade: 0x64726966, nodes: 0x74776174 };

/** Each partition is vacuumed and indexed apart, and one session's events all lie in one. */
const PARTITIONS = 8;
const partitionsOfEvents = Array.from(
  { length: PARTITIONS },
  (_, at) => `CREATE TABLE events_${at} PARTITION OF events FOR VALUES WITH (MODULUS ${PARTITIONS}, REMAINDER ${at});`,
);

/** Each script takes the schema to the next version, from 1 on. */
const UPGRADES = [
  `CREATE TABLE logs (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text COLLATE "C" NOT NULL UNIQUE,
     size bigint NOT NULL, modified float8 NOT NULL) WITH (fillfactor = 70);
   CREATE TABLE events (log bigint, start bigint, bytes bytea NOT NULL, PRIMARY KEY (log, start)) PARTITION BY HASH (log);
   ${partitionsOfEvents.join("\n")}

   CREATE TABLE documents (kind text COLLATE "C" NOT NULL, key text COLLATE "C" NOT NULL, value text NOT NULL);
   CREATE UNIQUE INDEX documents_by_key ON documents (kind, md5(key));
   CREATE TABLE alerts (id text COLLATE "C" PRIMARY KEY, body text, due float8, attempts integer NOT NULL DEFAULT 0);
   CREATE INDEX outbox ON alerts (due) WHERE due IS NOT NULL;

   CREATE TABLE files (name text COLLATE "C" PRIMARY KEY, checkpoint text NOT NULL);
   CREATE TABLE parts (id bigint PRIMARY KEY, file text COLLATE "C" NOT NULL, session text NOT NULL, data text NOT NULL);
   CREATE UNIQUE INDEX parts_by_file ON parts (file, md5(session));
   CREATE TABLE entries (
     id bigint PRIMARY KEY, kind text NOT NULL, step integer NOT NULL, time float8, text text NOT NULL,
     tool text, status text, files text, error text, error_class text, tokens float8, words tsvector NOT NULL);
   CREATE INDEX words ON entries USING gin (words);`,
];

/** Nodes that start together take turns, and all but the first find nothing to do. */
export async function upgrade(sql: Client): Promise<void> {
  await sql.script(`BEGIN; SELECT pg_advisory_xact_lock(${LOCKS.upgrade}, 0)`);
  // `IF NOT EXISTS` would ask for the right to create even what exists.
  if (!(await sql.row("SELECT 1 FROM pg_namespace WHERE nspname = 'driftwatch'"))) {
    await sql.script("CREATE SCHEMA driftwatch");
  }
  await sql.script("CREATE TABLE IF NOT EXISTS driftwatch.versions (version integer PRIMARY KEY)");
  const [version] = (await sql.row<[number]>("SELECT coalesce(max(version), 0) FROM driftwatch.versions"))!;
  if (version > UPGRADES.length) {
    const formats = `format ${version}; this one reads ${UPGRADES.length}`;
    throw new InputError(`The database was written by a newer Driftwatch (${formats}). Update Driftwatch.`);
  }
  for (const [at, script] of UPGRADES.entries()) {
    if (at >= version) await sql.script(`${script} INSERT INTO versions VALUES (${at + 1})`);
  }
  await sql.script("COMMIT");
}
