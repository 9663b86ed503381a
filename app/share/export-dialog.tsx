import { Download, ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { SessionIncident } from "../../src/session/session.ts";
import type { ExportFormat } from "../../src/share/export.ts";
import type { Prepared } from "../../workers/queries/share.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { usePlace } from "../stores/place.ts";
import {
  Button,
  CopyButton,
  Dialog,
  download,
  formatBytes,
  formatCount,
  messageOf,
  Notice,
  Segmented,
} from "../ui/index.ts";
import styles from "./export-dialog.module.css";
import { HtmlPreview, TextPreview } from "./preview.tsx";

const FORMATS = [
  { value: "html", label: "HTML", about: "One page that opens anywhere, with no script. Long texts are shortened." },
  { value: "md", label: "Markdown", about: "For an issue or a chat. Long texts are shortened." },
  { value: "jsonl", label: "trace.jsonl", about: "Every step in full, to reopen in Driftwatch." },
] as const;
const LARGEST_COPY = 10e6;

/** The file as the session stands when the options are chosen. A live session's growth does not change it. */
function usePrepared(
  format: ExportFormat,
  mask: boolean,
  incident: SessionIncident | undefined,
): { prepared?: Prepared; error?: string } {
  const key = usePlace(({ session }) => session)!;
  const asked = `${format} ${mask}`;
  const [answer, setAnswer] = useState<{ asked: string; prepared?: Prepared; error?: string }>();
  useEffect(() => {
    let wanted = true;
    ask(key, async (engine) => (await area(engine, "share")).prepare(key, { format, mask, incident })).then(
      (prepared) => wanted && setAnswer({ asked, prepared }),
      (error: unknown) => wanted && setAnswer({ asked, error: messageOf(error) }),
    );
    return () => {
      wanted = false;
      void ask(key, async (engine) => (await area(engine, "share")).cancel());
    };
  }, [key, asked, format, mask, incident]);
  // An answer to other options could be unmasked, so it is neither shown nor saved.
  return answer?.asked === asked ? answer : {};
}

function Masked({ masked }: Pick<Prepared, "masked">): ReactNode {
  const kinds = masked.map(([kind, count]) => `${kind} (${formatCount(count)})`).join(", ");
  return (
    <p className={styles.masked} role="status">
      <ShieldCheck />
      {kinds ? `Masked: ${kinds}.` : "Found nothing to mask."} Patterns can miss a secret, so read it first.
    </p>
  );
}

export default function ExportDialog(props: { incident?: SessionIncident | undefined; onClose(): void }): ReactNode {
  const [incident] = useState(props.incident);
  const [format, setFormat] = useState<ExportFormat>("html");
  const [mask, setMask] = useState(true);
  const { prepared, error } = usePrepared(format, mask, incident);
  const footer = (
    <>
      <span className={styles.name}>{prepared && `${prepared.fileName} · ${formatBytes(prepared.file.size)}`}</span>
      <CopyButton disabled={!prepared || prepared.file.size > LARGEST_COPY} text={() => prepared!.file.text()}>
        Copy
      </CopyButton>
      <Button
        variant="primary"
        icon={Download}
        disabled={!prepared}
        onClick={() => download(prepared!.fileName, prepared!.file, prepared!.file.type)}
      >
        Save
      </Button>
    </>
  );
  return (
    <Dialog
      title={incident ? "Export this incident" : "Export this session"}
      wide
      footer={footer}
      onClose={props.onClose}
    >
      <div className={styles.options}>
        <Segmented label="Format" options={FORMATS} value={format} onChange={setFormat} />
        <label>
          <input type="checkbox" checked={mask} onChange={({ target }) => setMask(target.checked)} />
          Mask secrets and home folders
        </label>
        <p>{FORMATS.find(({ value }) => value === format)!.about}</p>
      </div>
      <section
        key={format}
        className={styles.preview}
        aria-label="Preview"
        aria-busy={!prepared && !error}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
      >
        {prepared &&
          (format === "html" ? <HtmlPreview body={prepared.preview} /> : <TextPreview text={prepared.preview} />)}
        {!error && !prepared?.previewIsWhole && (
          <p className={styles.remark}>
            {prepared ? "The preview ends here; the file goes on." : "Preparing the file…"}
          </p>
        )}
      </section>
      <div className={styles.outcome}>
        {error && <Notice tone="bad">{error}</Notice>}
        {!error && !mask && <Notice tone="warn">Nothing is masked. Traces often hold keys and passwords.</Notice>}
        {mask && prepared && <Masked masked={prepared.masked} />}
      </div>
    </Dialog>
  );
}
