import { statSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { afterAll, beforeAll, expect, test } from "vitest";
import { authorise, refuseOtherSites } from "../../../src/node/server/access.ts";
import { Keyring } from "../../../src/node/server/keyring.ts";
import { driftwatch } from "../../support/cli.ts";
import { rawRequest, serve } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof serve>>;
beforeAll(async () => {
  server = await serve();
});
afterAll(() => server.stop());

test("the page is served under a strict policy, and knows that it has a server", async () => {
  const response = await fetch(server.url);
  expect(await response.text()).toContain('<meta name="driftwatch-server" />');
  const policy = response.headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toContain("unsafe");
  expect(response.headers.get("referrer-policy")).toBe("no-referrer");
  expect(response.headers.get("set-cookie")).toBeNull();
});

test.each([
  [{ Host: "other.example" }, 403],
  [{ Host: "127.0.0.1.other.example" }, 403],
  [{ Host: "192.0.2.1" }, 403],
  [{ Origin: "https://other.example" }, 403],
  [{ Origin: "http://127.0.0.1:1" }, 403],
  [{ Origin: "null" }, 403],
  [{ Host: "localhost:9000", Origin: "http://localhost:9000" }, 200],
  [{ Host: "[::1]:9000" }, 200],
])("%j gets %i", async (headers, status) => {
  expect(await rawRequest(server, "/", headers)).toBe(status);
});

test("any other route needs the token", async () => {
  expect((await fetch(`${server.origin}/api/anything`)).status).toBe(401);
  expect((await server.fetch("/api/anything", { headers: { Authorization: "Bearer wrong" } })).status).toBe(401);
  expect((await server.fetch("/api/anything")).status).toBe(404);
});

test("the token is private and lasts across restarts", async () => {
  const second = await serve([], { home: server.home });
  await second.stop();
  expect(second.token).toBe(server.token);
  expect(statSync(join(server.home, ".driftwatch")).mode & 0o077).toBe(0);
  expect(statSync(join(server.home, ".driftwatch/token")).mode & 0o077).toBe(0);
});

test("a port in use gets a clear message", async () => {
  const { code, stderr } = await driftwatch(["--port", String(server.port), "--no-open"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`Port ${server.port} is in use.*--port`));
});

test("with --host, other machines need the token even to push, and foreign names are still refused", async () => {
  const app = new Hono()
    .use(refuseOtherSites({ host: "0.0.0.0" }))
    .use(authorise({ keyring: new Keyring(undefined, { person: "secret", hook: "other" }), shared: false }))
    .post("/api/events", (c) => c.text("ok"));
  // No socket is involved: the connection is described to the middleware.
  const status = async (remoteAddress, headers) =>
    (await app.request("/api/events", { method: "POST" }, { incoming: { headers, socket: { remoteAddress } } })).status;
  const host = "192.0.2.1:7417";
  expect(await status("::ffff:127.0.0.1", { host })).toBe(200);
  expect(await status("127.0.0.1", { host, "x-forwarded-for": "192.0.2.2" })).toBe(401);
  expect(await status("192.0.2.2", { host })).toBe(401);
  expect(await status("192.0.2.2", { host: "localhost" })).toBe(401);
  expect(await status("192.0.2.2", { host, authorization: "Bearer secret" })).toBe(200);
  expect(await status("192.0.2.2", { host: "other.example", authorization: "Bearer secret" })).toBe(403);
});

test("with --public-url, that host and origin pass, and the health check passes under any name", async () => {
  const proxied = await serve(["--public-url", "https://Watch.example/"]);
  const status = (headers, path = "/api/me") => rawRequest(proxied, path, headers);
  expect(proxied.output()).toContain("Driftwatch is at https://watch.example/?token=");
  expect(await status({ Host: "watch.example", Origin: "https://watch.example" })).toBe(200);
  expect(await status({ Origin: "https://watch.example" })).toBe(200);
  expect(await status({ Host: "watch.example", Origin: "http://watch.example" })).toBe(403);
  expect(await status({ Host: "watch.example", Origin: "https://watch.example:8443" })).toBe(403);
  expect(await status({ Host: "other.example" })).toBe(403);
  expect(await status({ Host: "other.example", Authorization: "" }, "/healthz")).toBe(200);
  await proxied.stop();
});

test.each(["watch.example", "https://watch.example/driftwatch", "https://ada:pw@watch.example"])(
  "--public-url %s is refused",
  async (url) => expect((await driftwatch(["--public-url", url, "--no-open"])).code).toBe(2),
);
