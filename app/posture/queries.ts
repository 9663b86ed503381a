import type { Remote } from "comlink";
import type * as Queries from "../../workers/queries/posture.ts";
import { area, type RemoteEngine } from "../engine/pool.ts";

export function postureQueries(engine: RemoteEngine): Promise<Remote<typeof Queries>> {
  return area<typeof Queries>(engine, "posture");
}
