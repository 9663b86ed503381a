import type { ReactNode } from "react";
import type { Costs, Model } from "../../src/health/model.ts";
import { PRESETS } from "../../src/policy/pomdp.ts";
import { changeSettings } from "../engine/families.ts";
import { useSettings } from "../stores/settings.ts";
import { Badge, Panel, Row, Segmented } from "../ui/index.ts";
import styles from "./lab.module.css";
import { Slider } from "./slider.tsx";

const GROUPS: [heading: string, [cost: keyof Costs, label: string, max: number][]][] = [
  [
    "Lost in each step",
    [
      ["degraded", "While degraded", 3],
      ["broken", "While broken", 3],
    ],
  ],
  [
    "Lost each time Driftwatch steps in",
    [
      ["gather", "Gather: ask for a check", 5],
      ["correct", "Correct: give advice", 15],
      ["escalate", "Escalate: call a person", 30],
    ],
  ],
];

export function CostsPanel({ model }: { model: Model }): ReactNode {
  const choice = useSettings(({ costs }) => costs) ?? "general";
  const isPreset = typeof choice === "string";
  const costs = isPreset ? model.costs[choice] : choice;
  return (
    <Panel
      title="Costs"
      about="In steps of work lost. They apply to every session in this browser."
      actions={!isPreset && <Badge>Your own</Badge>}
    >
      <Row>
        <Segmented<string>
          label="Preset"
          options={PRESETS}
          value={isPreset ? choice : ""}
          onChange={(preset) => changeSettings({ costs: PRESETS.find((known) => known === preset) })}
        />
      </Row>
      {GROUPS.map(([heading, sliders]) => (
        <fieldset key={heading} className={styles.group}>
          <legend>{heading}</legend>
          {sliders.map(([cost, label, max]) => (
            <Slider
              key={cost}
              label={label}
              value={costs[cost]}
              shown={costs[cost].toFixed(2)}
              min={0.05}
              max={Math.max(max, model.costs.conservative[cost])}
              step={0.05}
              onChange={(value) => changeSettings({ costs: { ...costs, [cost]: value } })}
            />
          ))}
        </fieldset>
      ))}
    </Panel>
  );
}
