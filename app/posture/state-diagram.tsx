import { line } from "d3-shape";
import { type ReactNode, useId } from "react";
import type { Tone } from "../ui/index.ts";
import styles from "./state-diagram.module.css";

export type Point = [x: number, y: number];

export interface StateNode {
  id: string;
  name: string;
  at: Point;
  width: number;
  /** Set on the current state alone. */
  tone?: Tone | undefined;
  visited?: boolean;
}

export interface StateEdge {
  from: StateNode;
  to: StateNode;
  /** How far the middle is pushed to the traveller's left. */
  bend?: number | undefined;
  /** Corners to pass instead, for an edge that has to go around other states. */
  via?: Point[] | undefined;
  emphasis: "possible" | "taken" | "latest";
  label?: string;
  title: string;
}

const NODE_HEIGHT = 22;
const GAP = 2;
const SAMPLES = 60;
const polyline = line().digits(1);

function covers({ at, width }: StateNode, [x, y]: Point): boolean {
  return Math.abs(x - at[0]) < width / 2 + GAP && Math.abs(y - at[1]) < NODE_HEIGHT / 2 + GAP;
}

function between([x0, y0]: Point, [x1, y1]: Point, share: number): Point {
  return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
}

/** An edge's course from centre to centre, as points close enough together to cut it at the states' borders. */
function course({ from, to, bend = 0, via }: StateEdge): Point[] {
  const shares = Array.from({ length: SAMPLES + 1 }, (_, at) => at / SAMPLES);
  if (via) {
    const corners = [from.at, ...via, to.at];
    return corners.slice(1).flatMap((corner, at) => shares.map((share) => between(corners[at]!, corner, share)));
  }
  const [dx, dy] = [to.at[0] - from.at[0], to.at[1] - from.at[1]];
  const push = (2 * bend) / Math.hypot(dx, dy);
  const [x, y] = between(from.at, to.at, 0.5);
  const control: Point = [x + dy * push, y - dx * push];
  return shares.map((share) => between(between(from.at, control, share), between(control, to.at, share), share));
}

interface StateDiagramProps {
  label: string;
  size: Point;
  nodes: readonly StateNode[];
  edges: readonly StateEdge[];
}

export function StateDiagram({ label, size, nodes, edges }: StateDiagramProps): ReactNode {
  const arrow = useId();
  return (
    <svg className={styles.diagram} viewBox={`0 0 ${size.join(" ")}`} role="img" aria-label={label}>
      {(["possible", "taken", "latest"] as const).map((emphasis) => (
        <g key={emphasis} className={styles.edges} data-emphasis={emphasis}>
          <marker
            id={arrow + emphasis}
            viewBox="0 0 6 6"
            refX={5}
            refY={3}
            markerUnits="userSpaceOnUse"
            markerWidth={6}
            markerHeight={6}
            orient="auto"
          >
            <polygon points="0,0 6,3 0,6" />
          </marker>
          {edges
            .filter((edge) => edge.emphasis === emphasis)
            .map((edge) => {
              const points = course(edge).filter((point) => !covers(edge.from, point) && !covers(edge.to, point));
              const [x, y] = points[points.length >> 1] ?? edge.from.at;
              return (
                <g key={`${edge.from.id} ${edge.to.id}`}>
                  <title>{edge.title}</title>
                  <path d={polyline(points) ?? ""} markerEnd={`url(#${arrow}${emphasis})`} />
                  {edge.label && (
                    <text x={x} y={y}>
                      {edge.label}
                    </text>
                  )}
                </g>
              );
            })}
        </g>
      ))}
      {nodes.map(({ id, name, at: [x, y], width, tone, visited }) => (
        <g key={id} className={styles.node} data-tone={tone} data-visited={visited || undefined}>
          <rect x={x - width / 2} y={y - NODE_HEIGHT / 2} width={width} height={NODE_HEIGHT} rx={6} />
          <text x={x} y={y}>
            {name}
          </text>
        </g>
      ))}
    </svg>
  );
}
