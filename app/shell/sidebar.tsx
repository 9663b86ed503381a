import { FlaskConical, FolderOpen, LayoutGrid, ListChecks, type LucideIcon, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { go, hrefOf, usePlace, type ViewName } from "../stores/place.ts";
import styles from "./sidebar.module.css";

const LINKS: [ViewName, string, LucideIcon][] = [
  ["home", "Open", FolderOpen],
  ["wall", "Wall", LayoutGrid],
  ["runs", "Runs", Table2],
  ["review", "Review", ListChecks],
  ["lab", "Lab", FlaskConical],
];

export function Sidebar(): ReactNode {
  const current = usePlace((place) => place.view);
  const session = usePlace((place) => place.session);
  return (
    <header className={styles.sidebar}>
      <p className={styles.brand}>
        <img src="./icon.svg" alt="" width={20} height={20} />
        Driftwatch
      </p>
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
    </header>
  );
}
