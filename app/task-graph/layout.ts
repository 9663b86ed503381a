import { scaleBand } from "d3-scale";
import { curveBasis, line, linkVertical } from "d3-shape";
import type { NodeView, StageView } from "../../src/driver/plan-view.ts";

/** Across in percent of the width, so that the drawing needs no measuring; down in pixels. */
export interface Box {
  left: number;
  width: number;
  top: number;
  height: number;
}

export interface Layout {
  height: number;
  nodes: { node: NodeView; box: Box }[];
  groups: Box[];
  edges: string;
}

const [LONE_HEIGHT, MEMBER_HEIGHT] = [32, 48];
const [GAP, FORK_GAP, PADDING] = [14, 26, 7];
const LONE = { left: 12, width: 76 };
const GROUP = { left: 3, width: 94 };
const MEMBERS_PER_ROW = 3;

type Point = [number, number];
const link = linkVertical();
const detour = line().curve(curveBasis);

/** Stages run from top to bottom, and the members of a group stand side by side. */
export function layOut(stages: readonly StageView[]): Layout {
  const layout: Layout = { height: 0, nodes: [], groups: [], edges: "" };
  const placed = stages.map(({ nodes }, index) => {
    const forks = nodes.length > 1 || (stages[index - 1]?.nodes.length ?? 0) > 1;
    const top = index === 0 ? 2 : layout.height + (forks ? FORK_GAP : GAP);
    if (nodes.length === 1) {
      const box = { ...LONE, top, height: LONE_HEIGHT };
      layout.nodes.push({ node: nodes[0]!, box });
      layout.height = top + box.height;
      return { box, ports: [50], inset: 0 };
    }
    const columns = Array.from({ length: Math.min(nodes.length, MEMBERS_PER_ROW) }, (_, column) => column);
    const rows = Math.ceil(nodes.length / columns.length);
    const x = scaleBand(columns, [GROUP.left, GROUP.left + GROUP.width]).padding(0.012 * columns.length);
    const box = { ...GROUP, top, height: rows * (MEMBER_HEIGHT + PADDING) + PADDING };
    nodes.forEach((node, at) => {
      const y = top + PADDING + Math.floor(at / columns.length) * (MEMBER_HEIGHT + PADDING);
      layout.nodes.push({
        node,
        box: { left: x(at % columns.length)!, width: x.bandwidth(), top: y, height: MEMBER_HEIGHT },
      });
    });
    layout.groups.push(box);
    layout.height = top + box.height;
    const ports = rows === 1 ? columns.map((column) => x(column)! + x.bandwidth() / 2) : [50];
    return { box, ports, inset: rows === 1 ? PADDING : 0 };
  });

  const paths = stages.flatMap(({ next }, index) =>
    next.flatMap((target) => {
      const [from, to] = [placed[index]!, placed[target]!];
      if (target !== index + 1) {
        const side = ({ box }: typeof from): Point => [box.left + box.width, box.top + box.height / 2];
        return detour([side(from), [100, side(from)[1]], [100, side(to)[1]], side(to)]);
      }
      const [bottom, top] = [from.box.top + from.box.height, to.box.top];
      // Between two groups, all members meet at one point: none of the second starts until all of the first are done.
      const meeting = from.ports.length === 1 ? bottom : to.ports.length === 1 ? top : (bottom + top) / 2;
      return [
        ...from.ports.map((x) => link({ source: [x, bottom - from.inset], target: [50, meeting] })),
        ...to.ports.map((x) => link({ source: [50, meeting], target: [x, top + to.inset] })),
      ];
    }),
  );
  return { ...layout, height: layout.height + 2, edges: paths.join("") };
}
