import { UnreadableError } from "../../trace/input-error.ts";

/** The database cannot be used just now. A write that fails with this may or may not have been stored. */
export class StoreUnavailable extends UnreadableError {}
