import { once } from "node:events";
import { get } from "node:http";
import { driftwatch, scratch, start } from "./cli.ts";

/**
 * Starts the built server in a scratch HOME, on a free port. To restart it, pass the `home` and `port` of the first.
 * `url` opens the page; `fetch` and `post` carry the token.
 */
export async function serve(args = [], { home = scratch(), port = 0, ...options } = {}) {
  const child = start([...args, "--port", String(port), "--no-open"], { home, ...options });
  const closed = once(child, "close");
  let output = "";
  const [page, listening = page] = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const printed = /Driftwatch is at (\S+).*\n(?:It listens on (\S+)\n)?Following/.exec(output);
      if (printed) resolve(printed.slice(1));
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    closed.then(() => reject(new Error(`The server ended at once:\n${output}`)));
  });
  const address = new URL(listening);
  const token = new URL(page).searchParams.get("token") ?? options.env.DRIFTWATCH_TOKEN;
  const url = `${address.origin}/?token=${token}`;
  const authorised = (path, init = {}) =>
    fetch(address.origin + path, { ...init, headers: { Authorization: `Bearer ${token}`, ...init.headers } });
  return {
    url,
    origin: address.origin,
    port: Number(address.port),
    token,
    home,
    child,
    output: () => output,
    fetch: authorised,
    post: (path, body) =>
      authorised(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }),
    sessions: async () => (await (await authorised("/api/sessions")).json()).sessions,
    /** The bytes of a followed file or log, from an entry of a session's `following.files`. */
    textOf: async ({ url }) => (await authorised(url, { headers: { Range: "bytes=0-" } })).text(),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await closed;
    },
  };
}

/** Makes a named token in a server's store. */
export async function createToken({ home }, name, roles, args = []) {
  const { stdout, stderr, code } = await driftwatch(["token", "create", name, "--role", roles, ...args], { home });
  if (code !== 0) throw new Error(stderr);
  return stdout.trim();
}

/** The status of a request that `fetch` would tidy up: a chosen Host, or `..` in the path. */
export async function rawRequest({ port, token }, path, headers = {}) {
  const request = get({ host: "127.0.0.1", port, path, headers: { Authorization: `Bearer ${token}`, ...headers } });
  const [response] = await once(request, "response");
  response.destroy();
  return response.statusCode;
}
