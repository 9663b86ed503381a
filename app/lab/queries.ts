import type { Remote } from "comlink";
import { area, type RemoteEngine } from "../engine/pool.ts";

type Queries = typeof import("../../workers/queries/lab.ts");

export const lab = (engine: RemoteEngine): Promise<Remote<Queries>> => area<Queries>(engine, "lab");
