import { polygonArea, polygonCentroid } from "d3-polygon";
import { curveLinearClosed, line } from "d3-shape";
import { memo, type ReactNode } from "react";
import type { Belief } from "../../src/monitor/assessment.ts";
import { ACTIONS } from "../../src/policy/pomdp.ts";
import { ACTION_TONES, capitalise, formatPercent, HEALTH_STATES } from "../ui/index.ts";
import { ACTION_LEGEND, Legend } from "./legend.tsx";
import { regionsOf, type ValuedBelief } from "./regions.ts";
import styles from "./simplex.module.css";

type Point = [x: number, y: number];

const VIEW_BOX = "0 0 288 216";
/** Healthy at the bottom left, degraded at the top, broken at the bottom right: drift reads left to right. */
const CORNERS: [Point, Point, Point] = [
  [42, 196],
  [144, 20],
  [246, 196],
];
const CAPTIONS = [
  { x: 42, y: 212 },
  { x: 144, y: 11 },
  { x: 246, y: 212 },
];
/** A region smaller than this, in square units, has no room for its name. */
const NAMED_AREA = 2200;

function project([healthy, degraded, broken]: Belief): Point {
  const along = (axis: 0 | 1): number =>
    healthy * CORNERS[0][axis] + degraded * CORNERS[1][axis] + broken * CORNERS[2][axis];
  return [along(0), along(1)];
}

const trail = line().digits(1);
const outline = line().digits(2).curve(curveLinearClosed);

const Regions = memo(function Regions({ policy }: { policy: readonly ValuedBelief[] }): ReactNode {
  const regions = regionsOf(policy).map((region) => region.map((polygon) => polygon.map(project)));
  return (
    <>
      {ACTIONS.map((action, index) => (
        <path
          key={action}
          className={styles.region}
          data-tone={ACTION_TONES[action]}
          d={regions[index]?.map((polygon) => outline(polygon)).join("")}
        >
          <title>{capitalise(action)}</title>
        </path>
      ))}
      {ACTIONS.map((action, index) => (
        <RegionName key={action} action={action} polygons={regions[index] ?? []} />
      ))}
    </>
  );
});

function RegionName({ action, polygons }: { action: (typeof ACTIONS)[number]; polygons: Point[][] }): ReactNode {
  let [area, x, y] = [0, 0, 0];
  for (const polygon of polygons) {
    const part = Math.abs(polygonArea(polygon));
    if (part < 1e-6) continue;
    const centre = polygonCentroid(polygon);
    [area, x, y] = [area + part, x + part * centre[0], y + part * centre[1]];
  }
  if (area < NAMED_AREA) return null;
  return (
    <text className={styles.name} data-tone={ACTION_TONES[action]} x={x / area} y={y / area}>
      {capitalise(action)}
    </text>
  );
}

interface SimplexProps {
  /** Action values on a regular grid over the simplex, in any order. Keep its identity stable between renders. */
  policy: readonly ValuedBelief[] | undefined;
  /** Beliefs so far, oldest first. */
  path?: readonly Belief[] | undefined;
  /** Beliefs to mark with a dot. Default: those of the path. */
  visited?: readonly Belief[] | undefined;
  belief?: Belief | undefined;
}

/** Every possible belief as a triangle, shaded by the action that the policy takes there. */
export function Simplex({ policy, path = [], visited = path, belief }: SimplexProps): ReactNode {
  const points = path.map(project);
  const here = belief && project(belief);
  const captions = HEALTH_STATES.map((name, state) => (belief ? `${name} ${formatPercent(belief[state])}` : name));
  return (
    <figure className={styles.figure}>
      <svg viewBox={VIEW_BOX} aria-hidden="true">
        {policy && <Regions policy={policy} />}
        <path className={styles.frame} d={outline(CORNERS)!} />
      </svg>
      <svg viewBox={VIEW_BOX} className={styles.moving} role="img" aria-label={`Belief: ${captions.join(", ")}`}>
        <path className={styles.trail} d={trail(here ? [...points, here] : points) ?? ""} />
        <path
          className={styles.visits}
          d={visited
            .map(project)
            .map(([x, y]) => `M${x.toFixed(1)},${y.toFixed(1)}h0`)
            .join("")}
        />
        {here && <circle className={styles.here} cx={here[0]} cy={here[1]} r={5} />}
        {HEALTH_STATES.map((name, state) => (
          <text key={name} className={styles.caption} {...CAPTIONS[state]}>
            {name} {belief && <tspan>{formatPercent(belief[state])}</tspan>}
          </text>
        ))}
      </svg>
      <Legend items={ACTION_LEGEND} />
    </figure>
  );
}
