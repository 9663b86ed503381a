import { InputError } from "../../../trace/input-error.ts";
import { ROW_BYTES } from "../tables/logs.ts";
import type { Client } from "./client.ts";

/** The first of the two numbers that name each advisory lock of ours. They begin with "dri" in ASCII. */
export const LOCKS = { upgrade: 0x64726900, nodes: 0x64726901, names: 0x64726902 };

/** Each partition is vacuumed and indexed apart, and one session's events all lie in one. */
const PARTITIONS = 8;
const partitionsOfEvents = Array.from(
  { length: PARTITIONS },
  (_, at) => `CREATE TABLE events_${at} PARTITION OF events FOR VALUES WITH (MODULUS ${PARTITIONS}, REMAINDER ${at});`,
);

/** Who owns a log once `node` has claimed it. A node is up while it holds its lock, if `settled` trusts the locks. */
const HEIR = `
  CREATE FUNCTION heir(owner integer, node integer, settled boolean) RETURNS integer LANGUAGE sql AS $$
    SELECT CASE
      WHEN owner IS NULL OR owner IN (0, node) THEN node
      WHEN settled AND pg_try_advisory_xact_lock_shared(${LOCKS.nodes}, owner) THEN node
      ELSE owner END $$;`;

/**
 * Stores many pushes in one statement, and gives a row for each append. `blob` holds each append's header and bytes,
 * and `places` says where its push is in `keys`. `gained` is 0 for a repeat, and NULL under another push's key.
 */
const PUSH = `
  CREATE FUNCTION push(
    node integer, settled boolean, moment float8, keys text[], bodies text[],
    places integer[], names text[], headers integer[], lengths integer[], blob bytea)
  RETURNS TABLE (log_name text, log_id bigint, log_size bigint, log_modified float8, log_owner integer, gained integer)
  LANGUAGE plpgsql AS $$
  DECLARE
    earlier text[] := '{}';
    stop integer := 1;
  BEGIN
    FOR k IN 1 .. cardinality(keys) LOOP
      INSERT INTO pushes VALUES (keys[k], bodies[k], moment) ON CONFLICT DO NOTHING;
      IF NOT FOUND THEN earlier[k] := (SELECT body FROM pushes WHERE key = keys[k]); END IF;
    END LOOP;
    FOR a IN 1 .. cardinality(names) LOOP
      stop := stop + headers[a] + lengths[a];
      IF earlier[places[a]] IS NULL THEN
        INSERT INTO logs (name, size, modified, owner) VALUES (names[a], headers[a] + lengths[a], moment, node)
        ON CONFLICT (name) DO UPDATE
        SET size = logs.size + lengths[a], modified = moment, owner = heir(logs.owner, node, settled)
        RETURNING name, id, size, modified, owner, lengths[a] + CASE xmax WHEN 0 THEN headers[a] ELSE 0 END
        INTO log_name, log_id, log_size, log_modified, log_owner, gained;
        FOR rest IN REVERSE gained .. 1 BY ${ROW_BYTES} LOOP
          INSERT INTO events VALUES (log_id, log_size - rest, substring(blob FROM stop - rest FOR least(rest, ${ROW_BYTES})));
        END LOOP;
      ELSE
        UPDATE logs SET owner = heir(owner, node, settled) WHERE name = names[a]
        RETURNING name, id, size, modified, owner INTO log_name, log_id, log_size, log_modified, log_owner;
        gained := CASE earlier[places[a]] WHEN bodies[places[a]] THEN 0 END;
      END IF;
      RETURN NEXT;
    END LOOP;
  END $$;`;

/** Each script takes the schema to the next version, from 1 on. */
const UPGRADES = [
  `CREATE TABLE logs (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text COLLATE "C" NOT NULL UNIQUE,
     size bigint NOT NULL, modified float8 NOT NULL, owner integer) WITH (fillfactor = 70);
   CREATE INDEX logs_by_owner ON logs (owner) WHERE owner IS NOT NULL;
   CREATE TABLE pushes (key text COLLATE "C" PRIMARY KEY, body text NOT NULL, time float8 NOT NULL);
   CREATE INDEX pushes_by_time ON pushes (time);
   CREATE TABLE events (log bigint, start bigint, bytes bytea NOT NULL, PRIMARY KEY (log, start)) PARTITION BY HASH (log);
   ${partitionsOfEvents.join("\n")}
   CREATE TABLE snapshots (log bigint PRIMARY KEY, size bigint NOT NULL, maker text NOT NULL, bytes bytea NOT NULL);
   ALTER TABLE snapshots ALTER bytes SET STORAGE EXTERNAL;
   ${HEIR}
   ${PUSH}

   CREATE TABLE documents (kind text COLLATE "C" NOT NULL, key text COLLATE "C" NOT NULL, value text NOT NULL, expires float8);
   CREATE INDEX documents_by_expiry ON documents (expires) WHERE expires IS NOT NULL;
   CREATE UNIQUE INDEX documents_by_key ON documents (kind, md5(key));
   CREATE TABLE alerts (id text COLLATE "C" PRIMARY KEY, body text, due float8, attempts integer NOT NULL DEFAULT 0);
   CREATE INDEX outbox ON alerts (due) WHERE due IS NOT NULL;

   CREATE TABLE files (name text COLLATE "C" PRIMARY KEY, checkpoint text NOT NULL);
   CREATE TABLE parts (id bigint PRIMARY KEY, file text COLLATE "C" NOT NULL, session text NOT NULL, data text NOT NULL);
   CREATE UNIQUE INDEX parts_by_file ON parts (file, md5(session));
   CREATE TABLE entries (
     id bigint PRIMARY KEY, kind text NOT NULL, step integer NOT NULL, time float8, text text NOT NULL,
     tool text, status text, files text, error text, error_class text, tokens float8, words tsvector NOT NULL);
   CREATE INDEX words ON entries USING gin (words);

   CREATE TABLE unjoined (number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, part bigint NOT NULL);
   CREATE TABLE kin (name text COLLATE "C", part bigint, PRIMARY KEY (name, part));
   CREATE TABLE members (part bigint, session bigint, PRIMARY KEY (part, session));
   CREATE TABLE sessions (
     id bigint PRIMARY KEY, scope integer NOT NULL, version bigint NOT NULL, started float8 NOT NULL,
     updated float8 NOT NULL, live_until float8 NOT NULL, first bigint NOT NULL, last bigint NOT NULL,
     tags tsvector NOT NULL, parts text NOT NULL, tally text NOT NULL, record text NOT NULL);
   CREATE INDEX tags ON sessions USING gin (tags);
   CREATE TABLE sums (id text COLLATE "C" PRIMARY KEY, project text NOT NULL, data text NOT NULL);
   CREATE INDEX kin_by_part ON kin (part);
   CREATE INDEX live_sessions ON sessions (scope, live_until);
   CREATE INDEX sessions_by_end ON sessions (scope, updated, first);
   CREATE INDEX sessions_by_start ON sessions (scope, started, last);`,

  `DROP TABLE snapshots;
   CREATE TABLE snapshots (
     file text COLLATE "C" PRIMARY KEY, size bigint NOT NULL, maker text NOT NULL, expires float8 NOT NULL,
     bytes bytea NOT NULL);
   ALTER TABLE snapshots ALTER bytes SET STORAGE EXTERNAL;
   CREATE INDEX snapshots_by_expiry ON snapshots (expires);
   ALTER TABLE alerts ADD COLUMN expires float8;
   CREATE INDEX alerts_by_expiry ON alerts (expires) WHERE expires IS NOT NULL;`,
];

/** Nodes that start together take turns, and all but the first find nothing to do. */
export async function upgrade(sql: Client): Promise<void> {
  const [encoding] = (await sql.row<[string]>("SHOW server_encoding"))!;
  if (encoding !== "UTF8") {
    throw new InputError(`The database's encoding is ${encoding}. Make one with: createdb -E UTF8 -T template0 NAME`);
  }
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
