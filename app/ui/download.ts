/** Long enough for the browser to have started reading the address. */
const REVOKE_AFTER_MS = 60_000;

/** Saves content as a file on the user's machine. */
export function download(name: string, content: BlobPart, type = "text/plain"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL, REVOKE_AFTER_MS, link.href);
}
