/** Version 1 of the data folder had no database. Each script takes the store to the next version, from 2 on. */
export const FIRST_VERSION = 2;

export const UPGRADES = [
  `CREATE TABLE logs (
     id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, modified REAL NOT NULL);
   CREATE TABLE events (log INTEGER NOT NULL, start INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (log, start));

   CREATE TABLE files (name TEXT PRIMARY KEY, checkpoint TEXT NOT NULL);
   CREATE TABLE parts (
     id INTEGER PRIMARY KEY, file TEXT NOT NULL, session TEXT NOT NULL, data TEXT NOT NULL, UNIQUE (file, session));
   CREATE TABLE entries (
     id INTEGER PRIMARY KEY, kind TEXT NOT NULL, step INTEGER NOT NULL, time INTEGER, text TEXT NOT NULL,
     tool TEXT, status TEXT, files TEXT, error TEXT, error_class TEXT, tokens INTEGER);
   CREATE VIRTUAL TABLE words USING fts5 (text, files, content = '', contentless_delete = 1, tokenize = 'ascii');

   CREATE TABLE documents (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
   CREATE TABLE alerts (id TEXT PRIMARY KEY, body TEXT, due REAL, attempts INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX outbox ON alerts (due) WHERE due IS NOT NULL;`,

  `ALTER TABLE logs ADD COLUMN owner INTEGER DEFAULT 0;
   CREATE INDEX logs_by_owner ON logs (owner) WHERE owner IS NOT NULL;
   CREATE TABLE pushes (key TEXT PRIMARY KEY, body TEXT NOT NULL, time REAL NOT NULL) WITHOUT ROWID;
   CREATE INDEX pushes_by_time ON pushes (time);`,

  `CREATE TABLE unjoined (number INTEGER PRIMARY KEY AUTOINCREMENT, part INTEGER NOT NULL);
   CREATE TABLE kin (name TEXT, part INTEGER, PRIMARY KEY (name, part)) WITHOUT ROWID;
   CREATE TABLE members (part INTEGER, session INTEGER, PRIMARY KEY (part, session)) WITHOUT ROWID;
   CREATE TABLE sessions (
     id INTEGER PRIMARY KEY, scope INTEGER NOT NULL, version INTEGER NOT NULL, started REAL NOT NULL,
     updated REAL NOT NULL, live_until REAL NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL,
     tags TEXT NOT NULL, parts TEXT NOT NULL, tally TEXT NOT NULL, record TEXT NOT NULL);
   CREATE VIRTUAL TABLE tagged USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
   CREATE TABLE sums (id TEXT PRIMARY KEY, project TEXT NOT NULL, data TEXT NOT NULL) WITHOUT ROWID;
   CREATE INDEX kin_by_part ON kin (part);
   CREATE INDEX live_sessions ON sessions (scope, live_until);
   CREATE INDEX sessions_by_end ON sessions (scope, updated, first);
   CREATE INDEX sessions_by_start ON sessions (scope, started, last);
   INSERT INTO unjoined (part) SELECT id FROM parts ORDER BY id DESC;`,

  "CREATE TABLE snapshots (log INTEGER PRIMARY KEY, size INTEGER NOT NULL, maker TEXT NOT NULL, bytes BLOB NOT NULL);",

  `ALTER TABLE documents ADD COLUMN expires REAL;
   CREATE INDEX documents_by_expiry ON documents (expires) WHERE expires IS NOT NULL;`,

  `DROP TABLE snapshots;
   CREATE TABLE snapshots (
     file TEXT PRIMARY KEY, size INTEGER NOT NULL, maker TEXT NOT NULL, expires REAL NOT NULL, bytes BLOB NOT NULL);
   CREATE INDEX snapshots_by_expiry ON snapshots (expires);
   ALTER TABLE alerts ADD COLUMN expires REAL;
   CREATE INDEX alerts_by_expiry ON alerts (expires) WHERE expires IS NOT NULL;`,
];
