import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createApp } from "../../../src/node/server/app.ts";
import { ANY_PATH, NEEDS, needsOf } from "../../../src/node/server/permissions.ts";
import { driftwatch } from "../../support/cli.ts";
import { startPostgres, withoutPostgres } from "../../support/postgres.ts";
import { createToken, serve } from "../../support/server.ts";

/** Stands in for whatever a file of routes takes from its context. No request reaches this app. */
const anything = new Proxy(() => {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "." : anything),
  apply: () => anything,
});
const context = new Proxy(
  { host: "127.0.0.1", publicUrl: undefined, pageFolder: "." },
  { get: (own, key) => (key in own ? own[key] : anything) },
);
const ROUTES = [
  ...new Set(createApp(context).routes.flatMap(({ method, path }) => (path === ANY_PATH ? [] : `${method} ${path}`))),
];

const OWNER = "an-owners-token-for-tests";
const ALLOWED = {
  nothing: ["none", "wrong", "revoked", "ingest", "read", "control", "owner"],
  ingest: ["ingest", "owner"],
  read: ["read", "control", "owner"],
  control: ["control", "owner"],
  hook: ["owner"],
  owner: ["owner"],
};

let server: Awaited<ReturnType<typeof serve>>;
const tokens = { none: undefined, wrong: "wrong", owner: OWNER };
beforeAll(async () => {
  server = await serve(["--public-url", "https://driftwatch.example"], { env: { DRIFTWATCH_TOKEN: OWNER } });
  for (const role of ["ingest", "read", "control"]) tokens[role] = await createToken(server, role, role);
  tokens.revoked = await createToken(server, "gone", "ingest,control");
  await driftwatch(["token", "revoke", "gone"], { home: server.home });
}, 30_000);
afterAll(() => server.stop());

async function statusOf(route, token, { origin } = server) {
  const [method, pattern] = route.split(" ");
  const path = pattern.replace(/:\w+\{\(\?:(\w+)[^/]*/g, "$1").replace(/:[^/]+/g, "a1");
  for (;;) {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(origin + path, { method, headers, body: method === "GET" ? undefined : "{}" });
    await response.body?.cancel();
    if (response.status !== 429) return response.status;
    await new Promise((wake) => setTimeout(wake, 100));
  }
}

test("every route of the app is listed in permissions.ts, and nothing else is", () => {
  expect(ROUTES.toSorted()).toEqual([...NEEDS.keys()].sort());
});

test("a route that is not listed is the owner's", () => {
  expect(needsOf("GET", "/news", [{ method: "GET", path: "/news" }])).toEqual(["owner"]);
  expect(needsOf("POST", "/news", [{ method: "ALL", path: ANY_PATH }])).toEqual(["owner"]);
});

test.each(ROUTES)("%s, with every role and with none", async (route) => {
  const allowed = ALLOWED[NEEDS.get(route) ?? "owner"];
  for (const [who, token] of Object.entries(tokens)) {
    const status = await statusOf(route, token);
    if (allowed.includes(who)) expect([401, 403, 500], who).not.toContain(status);
    else expect(status, who).toBe(["none", "wrong", "revoked"].includes(who) ? 401 : 403);
  }
});

test.each([
  ["revoked", 401, "It may have been revoked."],
  ["read", 403, "It needs the role ingest."],
])("spans with the token %s are refused with a Status in the request's encoding", async (who, status, why) => {
  const post = (type) =>
    fetch(`${server.origin}/v1/traces`, {
      method: "POST",
      headers: { Authorization: `Bearer ${tokens[who]}`, "Content-Type": type },
    });
  // The refusals of the tests above count against a limit.
  await expect
    .poll(async () => (await post("application/json")).status, { timeout: 10_000, interval: 500 })
    .toBe(status);
  await sleep(300);
  const [json, binary] = [await post("application/json"), await post("application/x-protobuf")];
  const { message } = await json.json();
  expect(message).toContain(why);
  expect([binary.status, binary.headers.get("Content-Type")]).toEqual([status, "application/x-protobuf"]);
  // Field 2 of google.rpc.Status, as a key, a length and the text.
  expect([...new Uint8Array(await binary.arrayBuffer())]).toEqual([18, message.length, ...Buffer.from(message)]);
  expect(binary.headers.get("WWW-Authenticate")).toBe(status === 401 ? "Bearer" : null);
});

test("only the page and the health check are open, and no role reaches the server's files or its model", () => {
  expect(ROUTES.filter((route) => NEEDS.get(route) === "nothing").sort()).toEqual([
    "GET /",
    "GET /healthz",
    "GET /index.html",
  ]);
  const dangerous = ROUTES.filter((route) => /\/task\/|\/line$|\/run$|reviewer\/|hook/.test(route));
  expect(dangerous.length).toBeGreaterThan(9);
  for (const route of dangerous) expect(["owner", "hook"], route).toContain(NEEDS.get(route));
  expect(ROUTES.filter((route) => NEEDS.get(route) === "read" && !route.startsWith("GET"))).toEqual(["POST /api/mask"]);
});

test("revoking a token ends it and its open streams on every server of the store", async () => {
  const second = await serve([], { home: server.home });
  const token = await createToken(server, "ada", "read,ingest");
  const headers = { Authorization: `Bearer ${token}` };
  const streams = await Promise.all([server, second].map(({ origin }) => fetch(`${origin}/api/stream`, { headers })));
  expect(streams.map(({ status }) => status)).toEqual([200, 200]);
  const cut = Promise.allSettled(streams.map((stream) => stream.text()));
  expect((await driftwatch(["token", "revoke", "Ada"], { home: server.home })).code).toBe(0);
  // The second server takes pushes from this machine with no token, but not with a revoked one.
  for (const node of [server, second]) expect(await statusOf("POST /api/events", token, node)).toBe(401);
  expect((await cut).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  await second.stop();
}, 30_000);

test.skipIf(withoutPostgres)(
  "on PostgreSQL nothing is open, tokens hold on every node, and /healthz tells",
  async () => {
    const postgres = await startPostgres();
    const args = ["--database", await postgres.database()];
    const nodes = [await serve(args), await serve(args)];
    onTestFinished(() => Promise.all(nodes.map((node) => node.stop("SIGKILL"))).then(postgres.remove));
    const statuses = (route, token?) => Promise.all(nodes.map((node) => statusOf(route, token, node)));
    const token = await createToken(nodes[0], "ada", "read", args);
    expect(await statuses("POST /api/events")).toEqual([401, 401]);
    expect(await statuses("GET /api/sessions", token)).toEqual([200, 200]);
    await driftwatch(["token", "revoke", "ada", ...args], { home: nodes[0].home });
    expect(await statuses("GET /api/sessions", token)).toEqual([401, 401]);
    expect(await statuses("GET /healthz")).toEqual([200, 200]);
    await postgres.crash();
    expect(await statuses("GET /healthz")).toEqual([503, 503]);
    await postgres.start();
    await expect.poll(() => statuses("GET /healthz"), { timeout: 20_000 }).toEqual([200, 200]);
  },
  90_000,
);

test("no token is stored, listed or printed by the server", async () => {
  const { stdout } = await driftwatch(["token", "list"], { home: server.home });
  expect(stdout).toMatch(/control +control +\d{4}-/);
  const folder = join(server.home, ".driftwatch");
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const all = [stdout, server.output(), ...files.map(({ name }) => readFileSync(join(folder, name), "latin1"))].join();
  for (const token of [tokens.read, tokens.ingest, OWNER]) expect(all).not.toContain(token);
});

test.each([
  [["create", "read", "--role", "read"], /named read already/],
  [["create", "Owner", "--role", "read"], /owner's token/],
  [["create", "a b", "--role", "read"], /letters, digits/],
  [["create", "eve", "--role", "owner"], /ingest, read, control/],
  [["revoke", "nobody"], /No token is named nobody/],
])("token %j is refused", async (args, message) => {
  const { code, stderr } = await driftwatch(["token", ...args], { home: server.home });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("a named token in DRIFTWATCH_TOKEN, as for forwarding, does not become the owner's", async () => {
  const laptop = await serve([], { env: { DRIFTWATCH_TOKEN: tokens.ingest } });
  expect(await statusOf("GET /api/sessions", tokens.ingest, laptop)).toBe(401);
  expect(await statusOf("GET /api/sessions", laptop.token, laptop)).toBe(200);
  await laptop.stop();
});

test("a token that may only send learns the action, and none of the session's text", async () => {
  const line = JSON.stringify({
    type: "tool",
    name: "bash",
    input: { command: "npm test" },
    output: "1 failed",
    ok: false,
  });
  const push = async (token) => {
    const headers = { Authorization: `Bearer ${token}` };
    return (await server.fetch("/api/events", { method: "POST", headers, body: `${line}\n`.repeat(20) })).json();
  };
  expect(await push(OWNER)).toHaveProperty("advice");
  expect(Object.keys(await push(tokens.ingest)).sort()).toEqual(["action", "belief", "cusum", "risk", "step"]);
});
