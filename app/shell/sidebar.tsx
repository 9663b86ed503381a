import {
  FlaskConical,
  FolderOpen,
  History,
  Keyboard,
  LayoutGrid,
  ListChecks,
  type LucideIcon,
  Settings2,
  Table2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { pick } from "../files/picker.ts";
import { SearchBox } from "../search/search-box.tsx";
import { go, hrefOf, usePlace, type ViewName } from "../stores/place.ts";
import { Button } from "../ui/index.ts";
import { slot } from "../ui/slot.tsx";
import { useKeys } from "./keys.ts";
import { SessionList } from "./session-list.tsx";
import styles from "./sidebar.module.css";

const SettingsDialog = slot("Settings", () => import("./settings-dialog.tsx"));
const KeysDialog = slot("The list of keys", () => import("./keys-dialog.tsx"));

const LINKS: [ViewName, string, LucideIcon][] = [
  ["home", "Open", FolderOpen],
  ["wall", "Wall", LayoutGrid],
  ["history", "History", History],
  ["runs", "Runs", Table2],
  ["review", "Review", ListChecks],
  ["lab", "Lab", FlaskConical],
];

export function Sidebar(): ReactNode {
  const current = usePlace((place) => place.view);
  const session = usePlace((place) => place.session);
  const [dialog, setDialog] = useState<"settings" | "keys">();
  const close = (): void => setDialog(undefined);
  useKeys({ "?": () => setDialog("keys"), ",": () => setDialog("settings"), o: () => pick("files") });
  return (
    <header className={styles.sidebar}>
      <p className={styles.brand}>
        <img src="./icon.svg" alt="" width={20} height={20} />
        <span>Driftwatch</span>
      </p>
      <SearchBox />
      <nav aria-label="Views" className={styles.views}>
        {LINKS.map(([view, name, Icon]) => (
          <a
            key={view}
            href={hrefOf({ view, session, step: undefined })}
            aria-current={view === current ? "page" : undefined}
            onClick={(event) => {
              if (event.metaKey || event.ctrlKey) return;
              // Unlike the address, this keeps the cursor.
              event.preventDefault();
              go({ view });
            }}
          >
            <Icon />
            {name}
          </a>
        ))}
      </nav>
      <SessionList />
      <div className={styles.footer}>
        <Button variant="ghost" icon={Settings2} label="Settings" onClick={() => setDialog("settings")}>
          <span>Settings</span>
        </Button>
        <Button variant="ghost" icon={Keyboard} label="Keyboard shortcuts (?)" onClick={() => setDialog("keys")} />
      </div>
      {dialog === "settings" && <SettingsDialog onClose={close} />}
      {dialog === "keys" && <KeysDialog onClose={close} />}
    </header>
  );
}
