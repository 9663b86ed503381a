import { Hono } from "hono";
import { LIVE_STATES, type LiveState, standingOf } from "../../../live/state.ts";
import { isScripted } from "../../../session/session.ts";
import { STATUSES } from "../../../trace/events.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

/** Labels hold only our own words, never a trace's, so they need no escaping and their number is bounded. */
type Samples = number | { label: string; values: [string, number][] };

function metric(name: string, type: "gauge" | "counter", help: string, samples: Samples): string {
  const lines =
    typeof samples === "number"
      ? [`${name} ${samples}`]
      : samples.values.map(([value, count]) => `${name}{${samples.label}="${value}"} ${count}`);
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...lines, ""].join("\n");
}

export function metricsRoutes({ index, wall, hooked }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().get("/metrics", async (c) => {
    const totals = await (await index.flush()).totals();
    const total = (name: string): number => totals[name]?.[0] ?? 0;
    const states = wall
      .sessions()
      .flatMap((session) => (isScripted(session) ? [] : standingOf(session, Date.now()).state));
    // The sessions that have left the wall have all finished.
    const countOf = (state: LiveState): number =>
      states.filter((each) => each === state).length +
      (state === "finished" ? Math.max(0, total("sessions") - states.length) : 0);
    const kinds = Object.keys(totals)
      .flatMap((name) => /^incidents (.*)/.exec(name)?.[1] ?? [])
      .sort();
    const memory = process.memoryUsage();
    const { user, system } = process.cpuUsage();
    const text = [
      metric("driftwatch_sessions", "gauge", "Followed sessions, by state.", {
        label: "state",
        values: LIVE_STATES.map((state) => [state, countOf(state)]),
      }),
      metric("driftwatch_steps", "gauge", "Steps of the followed sessions, by status.", {
        label: "status",
        values: STATUSES.map((status) => [status, total(`steps ${status}`)]),
      }),
      metric("driftwatch_incidents", "gauge", "Incidents of the followed sessions, by kind.", {
        label: "kind",
        values: kinds.map((kind) => [kind, total(`incidents ${kind}`)]),
      }),
      metric("driftwatch_unread_files", "gauge", "Files found but not yet read.", wall.unread),
      metric("driftwatch_hooks_total", "counter", "Hook events answered.", hooked.answered),
      metric("driftwatch_interventions_total", "counter", "Advice, notes and stops delivered.", hooked.interventions),
      metric("process_resident_memory_bytes", "gauge", "Resident memory.", memory.rss),
      metric("nodejs_heap_size_used_bytes", "gauge", "JavaScript heap in use.", memory.heapUsed),
      metric("process_start_time_seconds", "gauge", "When the server started.", performance.timeOrigin / 1000),
      metric("process_cpu_seconds_total", "counter", "User and system CPU time.", (user + system) / 1e6),
    ];
    return c.body(text.join(""), 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  });
}
