import { Dices } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { CartesianGrid, Line, LineChart, ReferenceLine, XAxis, YAxis } from "recharts";
import type { Belief } from "../../src/monitor/assessment.ts";
import type { Checkpoint } from "../../src/policy/convergence.ts";
import { ACTIONS } from "../../src/policy/pomdp.ts";
import { Legend } from "../charts/legend.tsx";
import { area } from "../engine/pool.ts";
import { useEngine } from "../engine/use-query.ts";
import { useSettings } from "../stores/settings.ts";
import {
  ACTION_TONES,
  Badge,
  Button,
  capitalise,
  formatCompact,
  formatNumber,
  formatPercent,
  Panel,
  Table,
} from "../ui/index.ts";
import { useSettled } from "../ui/use-settled.ts";
import styles from "./lab.module.css";
import { Slider } from "./slider.tsx";

interface Convergence {
  grid: number[];
  search: Checkpoint[];
}

const AXIS = { axisLine: false, tickLine: false, tickSize: 0, tickMargin: 6, tick: { fill: "var(--text-3)" } } as const;
const LEGEND = [
  { label: "POMCP, by number of simulations", mark: "line" },
  { label: "Grid", mark: "dashed" },
] as const;

const Chart = memo(function Chart({ grid, search }: Convergence): ReactNode {
  return (
    <div
      className={styles.chart}
      role="img"
      aria-label="POMCP's value of each action as it searches, against the grid's"
    >
      <LineChart
        responsive
        width="100%"
        height="100%"
        data={search}
        margin={{ top: 6, right: 16 }}
        accessibilityLayer={false}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...AXIS}
          height={20}
          type="number"
          dataKey="simulations"
          scale="log"
          domain={["dataMin", "dataMax"]}
          ticks={[100, 1e3, 1e4, 1e5]}
          tickFormatter={formatCompact}
        />
        <YAxis {...AXIS} width={40} domain={["auto", "auto"]} />
        {ACTIONS.map((action, at) => {
          const stroke = `var(--${ACTION_TONES[action]}-fill)`;
          return [
            <ReferenceLine key="grid" y={grid[at]!} ifOverflow="extendDomain" stroke={stroke} strokeDasharray="3 3" />,
            <Line
              key="search"
              dataKey={({ values }: Checkpoint) => values[at]}
              stroke={stroke}
              strokeWidth={1.5}
              dot={false}
              activeDot={false}
              isAnimationActive={false}
            />,
          ];
        })}
      </LineChart>
    </div>
  );
});

function Values({ grid, search }: Convergence): ReactNode {
  const cell = (values: number[], at: number): ReactNode => {
    const text = formatNumber(values[at]);
    return <td data-numeric>{values[at] === Math.max(...values) ? <strong>best {text}</strong> : text}</td>;
  };
  return (
    <Table label="Values of the actions">
      <thead>
        <tr>
          <th>Action</th>
          <th data-numeric>Grid</th>
          <th data-numeric>POMCP</th>
        </tr>
      </thead>
      <tbody>
        {ACTIONS.map((action, at) => (
          <tr key={action}>
            <td>
              <Badge tone={ACTION_TONES[action]}>{capitalise(action)}</Badge>
            </td>
            {cell(grid, at)}
            {cell(search.at(-1)!.values, at)}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function PlannersPanel(): ReactNode {
  const [[degraded, broken], setPercents] = useState([50, 45] as [number, number]);
  const [seed, setSeed] = useState(1);
  // A search holds up the worker, so it waits until a slider rests.
  const settings = useSettled(useSettings());
  const belief: Belief = [(100 - degraded - broken) / 100, degraded / 100, broken / 100];
  const { data, error } = useEngine(
    async (engine) => (await area(engine, "lab")).convergence(settings, belief, seed),
    [settings, degraded, broken, seed],
  );
  return (
    <Panel
      title="POMCP against the grid"
      about="Two approximations of what each action is worth at one belief. The grid errs high, and the search tends to end just below it."
      empty={error}
      actions={
        <Button small icon={Dices} onClick={() => setSeed(seed + 1)}>
          Search again
        </Button>
      }
    >
      <div className={styles.planners}>
        <div>
          {data && <Chart {...data} />}
          <Legend items={LEGEND} />
        </div>
        <div>
          <fieldset className={styles.group}>
            <legend>Belief: {formatPercent(belief[0])} healthy</legend>
            <Slider
              label="Degraded"
              value={degraded}
              shown={`${degraded}%`}
              max={100}
              step={5}
              onChange={(value) => setPercents([value, Math.min(broken, 100 - value)])}
            />
            <Slider
              label="Broken"
              value={broken}
              shown={`${broken}%`}
              max={100}
              step={5}
              onChange={(value) => setPercents([Math.min(degraded, 100 - value), value])}
            />
          </fieldset>
          {data && <Values {...data} />}
        </div>
      </div>
    </Panel>
  );
}
