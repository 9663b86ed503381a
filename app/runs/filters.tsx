import { type ReactNode, useMemo } from "react";
import { setFields, useField, useQueryOf } from "../stores/fields.ts";
import { Button, capitalise, formatCount } from "../ui/index.ts";
import { FACET_NAMES, type FacetName, groupsOf, type Run } from "./facets.ts";
import styles from "./runs.module.css";

/** A list longer than this, such as of a file a run, is no help in choosing. The search finds those. */
export const MOST_CHOICES = 50;
const ALWAYS_SHOWN: readonly FacetName[] = ["outcome", "verdict", "result", "incident"];
export const FILTERS = [...FACET_NAMES, "find"] as const;

function Filter({ facet, groups }: { facet: FacetName; groups: Map<string, Run[]> }): ReactNode {
  const value = useField(facet);
  const names = [...groups.keys()].slice(0, MOST_CHOICES);
  if (value !== undefined && !names.includes(value)) names.push(value);
  return (
    <select
      aria-label={capitalise(facet)}
      data-set={value !== undefined || undefined}
      value={value ?? ""}
      onChange={({ target }) => setFields({ [facet]: target.value })}
    >
      <option value="">{capitalise(facet)}</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {name} ({formatCount(groups.get(name)?.length ?? 0)})
        </option>
      ))}
    </select>
  );
}

export function Filters({ runs }: { runs: readonly Run[] }): ReactNode {
  const chosen = new URLSearchParams(useQueryOf(FILTERS));
  const group = useField("group");
  const facets = useMemo(() => FACET_NAMES.map((facet) => ({ facet, groups: groupsOf(runs, facet) })), [runs]);
  const shown = facets.filter(({ facet, groups: { size } }) => {
    const named = facet === "model" || facet === "version";
    const helps = size > 1 && (named || (size <= MOST_CHOICES && size < runs.length));
    return helps || ALWAYS_SHOWN.includes(facet) || chosen.has(facet) || group === facet;
  });
  return (
    <div className={styles.filters}>
      <input
        type="search"
        aria-label="Find a run"
        placeholder="Find a task or run"
        value={chosen.get("find") ?? ""}
        onChange={({ target }) => setFields({ find: target.value })}
      />
      {shown.map((one) => (
        <Filter key={one.facet} {...one} />
      ))}
      {chosen.size > 0 && (
        <Button
          small
          variant="ghost"
          onClick={() => setFields(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}
        >
          Clear
        </Button>
      )}
      <select
        aria-label="Group by"
        className={styles.grouping}
        data-set={group !== undefined || undefined}
        value={group ?? ""}
        onChange={({ target }) => setFields({ group: target.value })}
      >
        <option value="">Not grouped</option>
        {shown.map(({ facet }) => (
          <option key={facet} value={facet}>
            By {facet}
          </option>
        ))}
      </select>
    </div>
  );
}
