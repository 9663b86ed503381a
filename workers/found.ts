/** The page makes up these folders, to keep apart files of one name. */
const MADE_UP_FOLDER = /^(?:\(\d+\)|followed)\//;

/** Whether a file was found in a folder or a zip, as against chosen by itself. */
export function wasFound(name: string): boolean {
  return name.replace(MADE_UP_FOLDER, "").includes("/");
}
