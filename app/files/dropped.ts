/** A file with its path below the folder that was dropped, by which a sub-agent's file finds its parent. */
export interface NamedFile {
  name: string;
  blob: Blob;
}

/** Folders that hold no traces and, in a project dropped by mistake, a great many files. */
const SKIPPED = /(^|\/)(\.git|node_modules|\.DS_Store)(\/|$)/;

export function pickedFiles(files: Iterable<File>): NamedFile[] {
  return Array.from(files, (blob) => ({ name: blob.webkitRelativePath || blob.name, blob })).filter(
    ({ name }) => !SKIPPED.test(name),
  );
}

async function filesIn(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (SKIPPED.test(entry.name)) return [];
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A folder is listed in batches, and an empty batch is the last.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return (await Promise.all(children.map(filesIn))).flat();
    children.push(...batch);
  }
}

/** Call it during the drop event: the browser empties the transfer afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<NamedFile[]> {
  const found = Array.from(transfer.items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : pickedFiles(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}
