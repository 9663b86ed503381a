import { REMEMBERED_MS, type StoreWriter } from "../store.ts";
import type { Sql } from "./sql.ts";

type Outbox = Pick<StoreWriter, "hasAlert" | "hasDueAlert" | "raiseAlert" | "claimAlerts" | "settleAlert">;

export function outboxOn(sql: Sql): Outbox {
  const unclaimed = sql.dialect === "postgres" ? "FOR UPDATE SKIP LOCKED" : "";
  const due = `SELECT id, body, attempts FROM alerts WHERE due <= $1 ORDER BY due LIMIT CAST($2 AS INTEGER) ${unclaimed}`;
  return {
    async hasAlert(id) {
      return (await sql.row("SELECT 1 FROM alerts WHERE id = $1", id)) !== undefined;
    },

    async hasDueAlert(now) {
      return (await sql.row("SELECT 1 FROM alerts WHERE due <= $1 LIMIT 1", now)) !== undefined;
    },

    async raiseAlert(id, body, now) {
      const values = body === undefined ? [null, null, now + REMEMBERED_MS] : [JSON.stringify(body), now, null];
      const insert = "INSERT INTO alerts (id, body, due, expires) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
      await sql.run(insert, id, ...values);
    },

    async claimAlerts(now, until, limit) {
      const rows = await sql.rows<[string, string, number]>(due, now, limit);
      for (const [id] of rows)
        await sql.run("UPDATE alerts SET due = $1, attempts = attempts + 1 WHERE id = $2", until, id);
      return rows.map(([id, body, attempts]) => ({ id, body: JSON.parse(body), attempts: attempts + 1 }));
    },

    async settleAlert(id, retryAt) {
      const delivered = "UPDATE alerts SET due = NULL, body = NULL, expires = $2 WHERE id = $1";
      if (retryAt === undefined) await sql.run(delivered, id, Date.now() + REMEMBERED_MS);
      else await sql.run("UPDATE alerts SET due = $1 WHERE id = $2 AND due IS NOT NULL", retryAt, id);
    },
  };
}
