/** The store's methods for saved analyses, so that a session which goes on is not read from its start. */

/** The analysis of the first `size` bytes of a file or log. */
export interface StoredSnapshot {
  size: number;
  /** The build and the settings that made it. No other can use it. */
  maker: string;
  expires: number;
  bytes: Uint8Array;
}

export interface SnapshotReader {
  snapshot(file: string): Promise<StoredSnapshot | undefined>;
}

export interface SnapshotWriter {
  /** `undefined` removes the snapshot. It also goes with its log, and with any of the file's parts. */
  saveSnapshot(file: string, snapshot: StoredSnapshot | undefined): Promise<void>;
}
