import { Archive } from "lucide-react";
import type { ReactNode } from "react";
import { patternOf } from "../../src/live/search.ts";
import { parseQuery } from "../../src/live/search-query.ts";
import { projectOf } from "../../src/session/project.ts";
import { IndexProgress } from "../live/index-progress.tsx";
import { hasServer } from "../live/server.ts";
import { useLive } from "../live/store.ts";
import { stateOf, titleOf } from "../session/state.ts";
import { useLasting } from "../stores/lasting.ts";
import { sessionHref } from "../stores/place.ts";
import { Badge, Button, formatDay, Notice, plural, Row, View } from "../ui/index.ts";
import { EntryCells } from "./entry-row.tsx";
import { showSearch, useSearchText } from "./query.ts";
import styles from "./search.module.css";
import { SEARCH_BOX } from "./search-box.tsx";
import { type SearchAnswer, useSearch, useSearchedCount } from "./use-search.ts";

const SESSIONS = 20;
const HITS = 3;
/** For a search within one session. */
const ALL_HITS = 500;

const FILTERS: [filter: string, meaning: string][] = [
  ["failed:", "Steps that failed"],
  ["file:", "Steps that read or changed a file, such as file:auth.ts"],
  ["project:", "Sessions of one repository, such as project:shop"],
  ["agent:", "Sessions of one agent, such as agent:claude or agent:codex"],
  ["outcome:", "Sessions that ended ok, failed, stuck, recovered, review-failed, gave-up or aborted"],
  ["since:7d", "Also since:2026-03-14, before:2026-04, until:yesterday and on:today"],
];

function addFilter(query: string, filter: string): void {
  showSearch(`${query.trim()} ${filter}${/^failed|7d$/.test(filter) ? " " : ""}`.trimStart());
  document.getElementById(SEARCH_BOX)?.focus();
}

function Found({ found, text }: { found: SearchAnswer["found"][0]; text: string }): ReactNode {
  const { session } = found;
  const { word, tone, icon } = stateOf(session);
  const query = parseQuery(text, Date.now());
  const pattern = patternOf(query);
  const time = session.startedAt ?? session.updatedAt;
  const day = time && formatDay(time);
  const link = (step?: number): string => sessionHref(session.key, step || undefined);
  return (
    <li className={styles.session}>
      <div className={styles.head}>
        <h2>
          <a href={link()}>{titleOf(session)}</a>
        </h2>
        <span className={styles.about}>{[projectOf(session), day].filter(Boolean).join(" · ")}</span>
        {session.following?.files?.length === 0 && <Badge icon={Archive}>Transcript gone</Badge>}
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
      </div>
      {found.hits.toReversed().map((hit, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a step can have several hits, and they hold no state
        <a key={at} className={styles.entry} href={link(hit.step)}>
          <EntryCells hit={hit} pattern={pattern} />
        </a>
      ))}
      {found.more && query.session.length === 0 && (
        <button type="button" className={styles.more} onClick={() => showSearch(`${text} session:"${session.id}"`)}>
          All hits in this session
        </button>
      )}
    </li>
  );
}

function Help({ title }: { title: string }): ReactNode {
  return (
    <div className={styles.help}>
      <h2>{title}</h2>
      <p>
        Every word must be in one prompt, reply or step. <code>"Quoted words"</code> must stand together, and{" "}
        <code>word*</code> may go on.
      </p>
      <dl>
        {FILTERS.map(([filter, meaning]) => (
          <div key={filter}>
            <dt>
              <code>{filter}</code>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export default function SearchView(): ReactNode {
  const text = useSearchText();
  const total = useSearchedCount();
  const [wanted, setWanted] = useLasting("hits shown", { text, count: SESSIONS });
  const count = wanted.text === text ? wanted.count : SESSIONS;
  const answer = useSearch(text, count, /(?:^|\s)session:\S/.test(text) ? ALL_HITS : HITS);
  const { found = [], more, error } = answer ?? {};
  const isPartial = useLive(({ connection }) => hasServer && connection !== "open");
  const noHits = `No hits for “${answer?.text}”${isPartial ? " in the files open in this page" : ""}`;
  const tally = more ? `The latest ${plural(found.length, "session")}` : plural(found.length, "session");
  return (
    <View
      title="Search"
      about={`Prompts, replies, commands, paths and error lines of ${plural(total, "session")}.`}
      actions={FILTERS.map(([filter, meaning]) => (
        <Button key={filter} small title={meaning} onClick={() => addFilter(text, filter)}>
          {filter}
        </Button>
      ))}
    >
      <IndexProgress />
      {total === 0 && !isPartial && (
        <Notice>
          There is nothing to search yet. Drop traces on this page, or run <code>driftwatch</code>.
        </Notice>
      )}
      {error && <Notice tone="warn">{error}</Notice>}
      <p role="status" className={styles.about}>
        {!answer && text.trim() && "Searching…"}
        {found.length > 0 && (
          <>
            {tally} with <code>{answer!.text}</code>
            {isPartial && ", of the files open in this page"}
          </>
        )}
      </p>
      {found.length === 0 && (answer || !text.trim()) && (
        <Help title={answer && !error ? noHits : "Type in the search box"} />
      )}
      <ul aria-label="Hits" className={styles.sessions}>
        {found.map((hits) => (
          <Found key={hits.key} found={hits} text={answer!.text} />
        ))}
      </ul>
      {more && (
        <Row>
          <Button onClick={() => setWanted({ text, count: count + 2 * SESSIONS })}>Show more</Button>
        </Row>
      )}
    </View>
  );
}
