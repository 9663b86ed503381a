import { type CSSProperties, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { NodeView, PlanView } from "../../src/driver/plan-view.ts";
import { StepLink } from "../charts/step-link.tsx";
import { plural } from "../ui/index.ts";
import { type Box, layOut } from "./layout.ts";
import { NODE_STATES } from "./node-states.ts";
import styles from "./plan-graph.module.css";

const VIEW_HEIGHT = 420;
/** Only the nodes within this many pixels of the view are drawn, so a plan of any length costs the same. */
const NEARBY = 1000;
const MARKS_SHOWN = 5;

const place = ({ left, width, top, height }: Box): CSSProperties => ({
  left: `${left}%`,
  width: `${width}%`,
  top,
  height,
});

function NodeButton({
  node,
  box,
  selected,
  onSelect,
}: {
  node: NodeView;
  box: Box;
  selected: boolean;
  onSelect(): void;
}): ReactNode {
  const { word, tone, icon: Icon } = NODE_STATES[node.state];
  const { attempts } = node;
  return (
    <button
      type="button"
      className={styles.node}
      style={place(box)}
      data-tone={tone}
      data-state={node.state}
      data-member={box.width < 50 || undefined}
      aria-label={`${node.id}: ${word}${attempts.length > 0 ? `, ${plural(attempts.length, "attempt")}` : ""}`}
      aria-pressed={selected}
      title={node.action}
      onClick={onSelect}
    >
      <Icon />
      <span className={styles.id}>{node.id}</span>
      <span className={styles.action}>{node.action}</span>
      <span className={styles.marks}>
        {attempts.slice(-MARKS_SHOWN).map(({ step, outcome }) => (
          <i key={step} data-tone={NODE_STATES[outcome].tone} />
        ))}
        {attempts.length > 1 && `×${attempts.length}`}
      </span>
    </button>
  );
}

function NodeDetail({ node }: { node: NodeView }): ReactNode {
  return (
    <div className={styles.detail}>
      <p>
        <b className={styles.id}>{node.id}</b> {node.action}
      </p>
      {node.criteria && <p className={styles.criteria}>Done when: {node.criteria}</p>}
      {node.attempts.map(({ step, outcome, signal }) => (
        <p key={step}>
          <StepLink step={step}>Step {step}</StepLink>{" "}
          <span className={styles.outcome} data-tone={NODE_STATES[outcome].tone}>
            {NODE_STATES[outcome].word}
          </span>{" "}
          {signal}
        </p>
      ))}
    </div>
  );
}

/** A plan from top to bottom. It keeps the work in view, and a click on a node lists its attempts. */
export function PlanGraph({ plan }: { plan: PlanView }): ReactNode {
  const { height, nodes, groups, edges } = useMemo(() => layOut(plan.stages), [plan]);
  const [selected, setSelected] = useState<string>();
  const [page, setPage] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const front = nodes.findLast(({ node }) => node.state !== "todo")?.box.top ?? 0;
  useEffect(() => void scroller.current?.scrollTo({ top: front - VIEW_HEIGHT / 2 }), [front]);
  const near = (box: Box): boolean => box.top < (page + 2) * NEARBY && box.top + box.height > (page - 1) * NEARBY;
  const detailed = nodes.find(({ node }) => node.id === selected)?.node;
  return (
    <>
      <div
        ref={scroller}
        className={styles.scroller}
        style={{ maxHeight: VIEW_HEIGHT }}
        onScroll={({ currentTarget }) => setPage(Math.floor(currentTarget.scrollTop / NEARBY))}
      >
        <div className={styles.canvas} style={{ height }}>
          {groups.filter(near).map((box) => (
            <div
              key={box.top}
              className={styles.group}
              style={place(box)}
              role="img"
              aria-label="Parallel group"
              title="In parallel"
            />
          ))}
          <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
            <path d={edges} />
          </svg>
          {nodes
            .filter(({ box }) => near(box))
            .map(({ node, box }) => (
              <NodeButton
                key={node.id}
                node={node}
                box={box}
                selected={node === detailed}
                onSelect={() => setSelected(node === detailed ? undefined : node.id)}
              />
            ))}
        </div>
      </div>
      {detailed && <NodeDetail node={detailed} />}
    </>
  );
}
