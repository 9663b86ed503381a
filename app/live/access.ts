import { may, type Right } from "../../src/live/roles.ts";
import { hasServer } from "./server.ts";
import { useLive } from "./store.ts";

/** Whether the page's token allows this. Without a server, all is kept in the browser and anything goes. */
export function useMay(right: Right): boolean {
  return useLive(({ caller }) => !hasServer || (caller !== undefined && may(caller, right)));
}
