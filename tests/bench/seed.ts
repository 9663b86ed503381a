// Fills a store with copies of 1,000 pushed sessions, each copy eight hours earlier than the one before. It writes the
// rows directly, since pushing a million sessions takes an hour. The copies have no events.
import { seededRandom } from "../../src/health/random.ts";
import { searchTagsOf } from "../../src/live/search.ts";
import { keyTag } from "../../src/node/indexing/joiner.ts";
import { SCOPES } from "../../src/node/store/catalogue-store.ts";
import { COLUMNS, PLACES } from "../../src/node/store/tables/entries.ts";
import { joiningOn } from "../../src/node/store/tables/joining.ts";
import { listTagsOf } from "../../src/runs/history/listing.ts";
import { failing, fine, prompt, times } from "../support/agents.ts";

export const ORIGINALS = 1000;
const MODELS = ["claude-sonnet-4-5", "claude-opus-4-5", "gpt-5"];
/** All the originals' times begin with these six digits, so a copy's are had by replacing them. */
const ERA = Math.floor(Date.now() / 1e7) - 10;
const ERAS_APART = 3;
const COPIES_AT_ONCE = 10;

/** Sessions of a prompt and four steps, in 40 projects. */
export function originals() {
  const random = seededRandom(1);
  return times(ORIGINALS, (n) => {
    const step = () => {
      const [kind, file] = [random(), Math.floor(random() * 5000)];
      const tokens = { input: 2000, output: 100 };
      if (kind < 0.001) return failing({ input: { command: `pip install package${file}` }, tokens });
      return kind < 0.15 ? failing({ tokens }) : fine(file, { tokens });
    };
    const header = { type: "session", version: 1, cwd: `/work/project${n % 40}`, model: MODELS[n % 3] };
    const lines = [
      header,
      prompt(`Task number ${n} for team${n % 40}`),
      ...times(4, step),
      { type: "end", final: true },
    ];
    return lines.map((line, at) => ({ ...line, session: `copy0x${n}`, time: ERA * 1e7 + n * 9000 + at }));
  }).flat();
}

/** `sql` is a connection of the store's, whose sessions are the originals. */
export async function seed(sql, copies) {
  const lowest = ERA * 1e4;
  const originalsOf = `parts.id >= ${lowest}`;
  const rows = await sql.rows(
    `SELECT id / ${SCOPES}, record, (SELECT data FROM parts WHERE id = sessions.id / ${SCOPES}) FROM sessions`,
  );
  const tags = rows.map(([, , data]) => searchTagsOf(JSON.parse(data).part.summary));
  for (let copy = 1; copy <= copies; copy++) {
    if (copy % COPIES_AT_ONCE === 1) await sql.run("BEGIN");
    const [era, seconds] = [ERA - copy * ERAS_APART, copy * ERAS_APART * 1e4];
    const named = (column) => `replace(${column}, 'copy0x', 'copy${copy}x')`;
    const moved = (column) => `replace(${named(column)}, ':${ERA}', ':${era}')`;
    const shift = seconds * PLACES;
    const entry = COLUMNS.map((column) => (column === "time" ? `time - ${seconds * 1000}` : column));
    const words = sql.dialect === "postgres" ? ", words" : "";
    const statements = [
      `INSERT INTO logs (name, size, modified, owner) SELECT ${named("file")}, 0, 0, NULL FROM parts WHERE ${originalsOf}`,
      `INSERT INTO files SELECT ${named("name")}, checkpoint FROM parts JOIN files ON name = file WHERE ${originalsOf}`,
      `INSERT INTO kin SELECT name || '${copy}', part - ${seconds} FROM kin WHERE part >= ${lowest}`,
      `INSERT INTO parts SELECT id - ${seconds}, ${named("file")}, ${named("session")}, ${moved("data")} FROM parts WHERE ${originalsOf}`,
      `INSERT INTO entries (id, ${COLUMNS}${words}) SELECT id - ${shift}, ${entry}${words} FROM entries WHERE id >= ${lowest * PLACES}`,
    ];
    if (sql.dialect === "sqlite") {
      const text = "concat_ws(' § ', text, tool, error, iif(status = 'failed', '§failed', NULL))";
      statements.push(
        `INSERT INTO words (rowid, text, files) SELECT id - ${shift}, ${text}, files FROM entries WHERE id >= ${lowest * PLACES}`,
      );
    }
    for (const statement of statements) await sql.run(statement);
    const rename = (text) => text.replaceAll("copy0x", `copy${copy}x`);
    const sessions = rows.map(([part, original], at) => {
      const record = JSON.parse(rename(original));
      record.startedAt -= seconds * 1000;
      record.updatedAt -= seconds * 1000;
      for (const timed of [...record.usage, ...record.setbacks]) timed.time -= seconds * 1000;
      const own = [keyTag(record.key), ...tags[at].map(rename), ...listTagsOf(record)];
      return { id: (part - seconds) * SCOPES, members: [part - seconds], record, tags: own, liveUntil: 0 };
    });
    await joiningOn(sql).replaceSessions([], sessions, 1);
    if (copy % COPIES_AT_ONCE === 0 || copy === copies) await sql.run("COMMIT");
  }
}
