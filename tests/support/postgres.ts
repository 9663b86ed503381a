// A throwaway PostgreSQL, from Debian's package. Tests that need one run when DRIFTWATCH_TEST_POSTGRES is set.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

export const withoutPostgres = !process.env.DRIFTWATCH_TEST_POSTGRES;

export const INSTALLED = "/usr/lib/postgresql";

/** It listens only on a socket in its own folder. `database()` gives the address of a new, empty database. */
export async function startPostgres() {
  const bin = join(INSTALLED, String(Math.max(...readdirSync(INSTALLED).map(Number))), "bin");
  const folder = mkdtempSync(join(tmpdir(), "driftwatch-pg-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: {} };
  const data = join(folder, "data");
  await promisify(execFile)(
    join(bin, "initdb"),
    ["-D", data, "-U", "test", "-E", "UTF8", "--no-locale", "-N"],
    options,
  );

  const urlOf = (name) => `postgres://test@/${name}?host=${folder}`;
  const query = async (sql, url = urlOf("postgres")) => {
    const client = new pg.Client(url).on("error", () => {});
    await client.connect();
    return client.query(sql).finally(() => client.end());
  };
  let server: ChildProcess;
  let databases = 0;
  const start = async () => {
    server = spawn(join(bin, "postgres"), ["-D", data, "-k", folder, "-h", ""], { ...options, stdio: "ignore" });
    while (!(await query("SELECT 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error("PostgreSQL did not start.");
      await sleep(50);
    }
  };
  /** As a crash: nothing more is written, and the next start recovers from the write-ahead log. */
  const crash = async () => {
    if (server.exitCode === null && server.kill("SIGQUIT")) await once(server, "exit");
  };
  const abandon = () => server.kill("SIGQUIT");
  process.once("exit", abandon);
  await start();
  return {
    start,
    crash,
    query,
    pid: () => server.pid,
    async database() {
      const name = `test${++databases}`;
      await query(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async remove() {
      process.off("exit", abandon);
      await crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
