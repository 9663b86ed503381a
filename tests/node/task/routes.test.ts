import { expect, test } from "vitest";
import { serve } from "../../support/server.ts";
import { FAIL, PASS, started } from "../../support/task.ts";

test("a person resolves an escalation and adds fuel through the server, once", async () => {
  const it = await started("a b+c");
  await it.work({ ...FAIL, conditions: { escalate: true } });
  await it.decide();
  const server = await serve([], { home: process.env.HOME });
  try {
    await expect.poll(() => server.sessions(), { timeout: 20_000 }).toHaveLength(1);
    const elsewhere = await started("a");
    const route = (name, file = it.at("trace/trace.jsonl")) => `/api/task/${name}?${new URLSearchParams({ file })}`;
    const escalation = await (await server.fetch(route("escalation"))).json();
    const resolve = async (resolution) => (await server.post(route("resolution"), { escalation, resolution })).status;
    const skip = { decision: "skip_task" };
    expect([await resolve({ decision: "wait" }), await resolve(skip), await resolve(skip)]).toEqual([400, 200, 409]);
    expect(await (await server.post(route("fuel"), { add: 5 })).json()).toEqual({ fuel: 33 });
    expect((await server.post(route("fuel"), { add: "5" })).status).toBe(400);
    expect((await server.fetch(route("files", elsewhere.at("trace/trace.jsonl")))).status).toBe(404);
    expect((await fetch(server.origin + route("fuel"), { method: "POST", body: '{"add":1}' })).status).toBe(401);
    expect(await it.work(PASS)).toBe("b:0,c:0");
  } finally {
    await server.stop();
  }
});
