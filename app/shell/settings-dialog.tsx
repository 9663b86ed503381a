import { type ReactNode, useState } from "react";
import { budgetPer1000Steps, runsNeeded } from "../../src/health/calibration.ts";
import { UPGRADE_NOTICE, upgradeModel } from "../../src/health/upgrade-model.ts";
import { OWNER } from "../../src/live/roles.ts";
import { PRESETS } from "../../src/policy/pomdp.ts";
import { ask, changeSettings } from "../engine/families.ts";
import { usePolicy } from "../engine/use-query.ts";
import { forgetAll, KEPT_BYTES } from "../files/kept.ts";
import { hasServer, switchToken } from "../live/server.ts";
import { useLive } from "../live/store.ts";
import { THEMES, useAppearance, useSettings } from "../stores/settings.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Button, Dialog, FileButton, formatPercent, messageOf, Notice, Row, Segmented } from "../ui/index.ts";
import { slot } from "../ui/slot.tsx";
import { Setting } from "./setting.tsx";

const RulesSetting = slot("Rules", () => import("../posture/rules-setting.tsx"));

const BUDGETS = [0.01, 0.02, 0.05, 0.1];
const PLANNERS = [
  { value: "grid", label: "Grid" },
  { value: "pomcp", label: "POMCP" },
] as const;

const FILES = `up to ${KEPT_BYTES / 1e6} MB of opened files`;
const STORED = hasServer
  ? `Settings and ${FILES}. Feedback, marks and review runs are on the server, and stay.`
  : `Settings, feedback, marks, review runs and ${FILES}.`;

async function clearStorage(): Promise<void> {
  await forgetAll();
  // The server's token stays, or the page would lock itself out.
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith("driftwatch") && key !== "driftwatch-token") localStorage.removeItem(key);
  }
  location.replace(location.pathname);
}

async function loadModel(file: File): Promise<void> {
  await changeSettings({ model: await ask(undefined, (engine) => engine.readModel(file)), budget: undefined });
}

export default function SettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  const { costs = "general", planner = "grid", model } = useSettings();
  const calibration = usePolicy()?.model.calibration;
  const [error, setError] = useState<string>();
  const [isClearing, setClearing] = useState(false);
  const attempt = (work: Promise<void>): Promise<void> =>
    work.then(
      () => setError(undefined),
      (cause: unknown) => setError(messageOf(cause)),
    );
  const theme = useAppearance((appearance) => appearance.theme);
  const caller = useLive((live) => live.caller);
  const roles = caller?.name === OWNER ? "" : ` (${caller?.roles.join(", ")})`;
  const preset = typeof costs === "string" ? costs : "custom";
  if (isClearing) {
    return (
      <FormDialog title="Clear stored data" verb="Clear it" danger onSubmit={clearStorage} onClose={onClose}>
        <p>{STORED}</p>
        <p>This cannot be undone. Your own trace files are not touched.</p>
      </FormDialog>
    );
  }
  return (
    <Dialog title="Settings" onClose={onClose}>
      {error && <Notice tone="bad">{error}</Notice>}
      {hasServer && (
        <p className="quiet">
          These apply to this browser. The wall, alerts and hooks go by the flags that the server was started with.
        </p>
      )}
      {calibration && (
        <Setting
          name="False-alarm budget"
          about={`The share of clean runs that may raise an incident: about ${budgetPer1000Steps(calibration).toPrecision(1)} false alarms per 1,000 steps.`}
        >
          <Segmented
            label="False-alarm budget"
            options={[...new Set([...BUDGETS, calibration.budget])]
              .filter((budget) => runsNeeded(budget) <= calibration.peaks.length)
              .sort((a, b) => a - b)
              .map((value) => ({ value, label: formatPercent(value) }))}
            value={calibration.budget}
            onChange={(budget) => attempt(changeSettings({ budget }))}
          />
        </Setting>
      )}
      <Setting name="Costs" about="Conservative steps in sooner, permissive later. Set your own in the Lab.">
        <Segmented
          label="Costs"
          options={preset === "custom" ? [...PRESETS, preset] : PRESETS}
          value={preset}
          onChange={(chosen) => chosen !== "custom" && attempt(changeSettings({ costs: chosen }))}
        />
      </Setting>
      <Setting name="Planner" about="Which one decides. POMCP searches at each new belief, and is slower.">
        <Segmented
          label="Planner"
          options={PLANNERS}
          value={planner}
          onChange={(chosen) => attempt(changeSettings({ planner: chosen }))}
        />
      </Setting>
      <Setting
        name="Model"
        about={
          model
            ? upgradeModel(model).upgraded
              ? UPGRADE_NOTICE
              : "Your own model is in use."
            : "The built-in model is in use. Train your own in the Lab."
        }
      >
        <Row>
          {model && (
            <Button onClick={() => attempt(changeSettings({ model: undefined, budget: undefined }))}>
              Use built-in
            </Button>
          )}
          <FileButton accept=".json" onFile={(file) => attempt(loadModel(file))}>
            Load a model
          </FileButton>
        </Row>
      </Setting>
      <RulesSetting />
      <Setting name="Theme" about="System follows your device.">
        <Segmented
          label="Theme"
          options={THEMES}
          value={theme}
          onChange={(chosen) => useAppearance.setState({ theme: chosen })}
        />
      </Setting>
      {caller && (
        <Setting name="Token" about={`This page is signed in as ${caller.name}${roles}.`}>
          <Button onClick={() => switchToken("")}>Sign out</Button>
        </Setting>
      )}
      <Setting name="Stored in this browser" about={STORED}>
        <Button variant="danger" onClick={() => setClearing(true)}>
          Clear stored data
        </Button>
      </Setting>
    </Dialog>
  );
}
