import { Hono } from "hono";
import { LIVE_STATES, standingOf } from "../../../live/state.ts";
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

export function metricsRoutes({ wall, hooked }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>().get("/metrics", (c) => {
    const sessions = wall.sessions();
    const states = sessions.map((session) => standingOf(session, Date.now()).state);
    const incidents = sessions.flatMap((session) => session.incidents);
    const kinds = [...new Set(incidents.map(({ kind }) => kind))].sort();
    const memory = process.memoryUsage();
    const { user, system } = process.cpuUsage();
    const text = [
      metric("driftwatch_sessions", "gauge", "Followed sessions, by state.", {
        label: "state",
        values: LIVE_STATES.map((state) => [state, states.filter((each) => each === state).length]),
      }),
      metric("driftwatch_steps", "gauge", "Steps of the followed sessions, by status.", {
        label: "status",
        values: STATUSES.map((status) => [status, sessions.reduce((sum, { statuses }) => sum + statuses[status], 0)]),
      }),
      metric("driftwatch_incidents", "gauge", "Incidents of the followed sessions, by kind.", {
        label: "kind",
        values: kinds.map((kind) => [kind, incidents.filter((each) => each.kind === kind).length]),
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
