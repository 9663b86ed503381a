import { Hono } from "hono";
import { type HistoryReport, historyFrom } from "../../../runs/history/history.ts";
import { INSTRUCTION_FILES, type InstructionFile } from "../../../runs/history/line-preview.ts";
import { type HistoryFilter, MOST_COUNTED, PAGE_ROWS, type SessionPage } from "../../../runs/history/listing.ts";
import { markOf } from "../../../runs/history/problems.ts";
import { oldestFirst, rowOf } from "../../../runs/history/record.ts";
import { projectFolderOf } from "../../../session/project.ts";
import { InputError } from "../../../trace/input-error.ts";
import { asObject, type Json, tryParse } from "../../../trace/json.ts";
import { addLine, previewLine } from "../../agents/instructions.ts";
import { readOwnPrices, usualPrices } from "../../input/prices-file.ts";
import { DEALT_WITH, readDealtWith } from "../../store/dealt-with.ts";
import { isLog } from "../../store/logs.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";

function problemIn({ project, key }: Json): { project: string; key: string } {
  if (typeof project === "string" && typeof key === "string") return { project, key };
  throw new InputError("Name the problem by its `project` and `key`.");
}

/** A `Date` holds no later time. */
const LAST_TIME = 8e15;
const MEANINGS = { since: "milliseconds since 1970", from: "the `next` of the page before" };

/** 0 counts as not given. */
function numberIn(request: Json, name: keyof typeof MEANINGS): number | undefined {
  const number = Number(request[name] ?? 0);
  if (number >= 0 && number < LAST_TIME) return Math.floor(number) || undefined;
  throw new InputError(`\`${name}\` must be a number: ${MEANINGS[name]}.`);
}

const filterIn = (query: Record<string, string>): HistoryFilter => ({
  project: query.project,
  since: numberIn(query, "since"),
});

export function historyRoutes({ index, store }: ServerContext): Hono<ServerEnv> {
  async function historyFor(filter: HistoryFilter): Promise<HistoryReport> {
    const catalogue = await index.flush();
    const [source, prices, dealtWith] = await Promise.all([
      catalogue.history(filter),
      usualPrices(),
      readDealtWith(store),
    ]);
    return historyFrom(source, prices, filter.since, dealtWith);
  }

  /** The line and the folder are worked out here, so that no request can choose what is written, or where. */
  async function lineFor(request: Json): Promise<[folder: string, file: InstructionFile, line: string]> {
    const { project, key } = problemIn(request);
    const file = INSTRUCTION_FILES.find((name) => name === request.file);
    if (!file) throw new InputError(`\`file\` must be ${INSTRUCTION_FILES.join(" or ")}.`);
    const { problems, list } = await historyFor({ project, since: numberIn(request, "since") });
    const problem = problems.find((one) => one.key === key);
    if (!problem?.fix) throw new InputError("That problem has no line to add.");
    for (const { session } of problem.examples) {
      const summary = (await index.catalogue.find(list[session]!.key))?.summary;
      // Any program can push a session that claims a folder.
      const folder = summary && !isLog(summary.file) ? projectFolderOf(summary) : undefined;
      if (folder !== undefined) return [folder, file, problem.fix];
    }
    throw new InputError("No transcript names this project's folder. Copy the line instead.");
  }

  return new Hono<ServerEnv>()
    .get("/api/history", async (c) => c.json(await historyFor(filterIn(c.req.query()))))
    .get("/api/history/sessions", async (c) => {
      const query = (await index.flush()).queryOf(filterIn(c.req.query()), c.req.queries("tags"));
      const [prices, count, found] = await Promise.all([
        usualPrices(),
        store.countSessions(query, MOST_COUNTED + 1),
        store.records(query, { below: numberIn(c.req.query(), "from"), limit: PAGE_ROWS + 1 }),
      ]);
      const records = found.slice(0, PAGE_ROWS).map(({ record }) => record);
      const rows = records.sort((a, b) => oldestFirst(b, a)).map((record) => rowOf(record, prices));
      return c.json({ rows, count, next: found[PAGE_ROWS] && found[PAGE_ROWS - 1]!.id } satisfies SessionPage);
    })
    .get("/api/prices", (c) => c.json(readOwnPrices()))
    .post("/api/history/dealt-with", async (c) => {
      const request = asObject(tryParse(await c.req.text()));
      const mark = markOf(problemIn(request));
      await store.write((writer) => writer.put(DEALT_WITH, mark, request.dealtWith === false ? undefined : Date.now()));
      return c.body(null, 204);
    })
    .get("/api/history/line", async (c) => c.json(previewLine(...(await lineFor(c.req.query())))))
    .post("/api/history/line", async (c) => {
      const request = asObject(tryParse(await c.req.text()));
      addLine(...(await lineFor(request)), request.seen);
      return c.body(null, 204);
    });
}
