import { RotateCcw } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { upgradeModel } from "../../src/health/upgrade-model.ts";
import type { PatternRun } from "../../workers/queries/lab.ts";
import { Simplex } from "../charts/simplex.tsx";
import { changeSettings, familyOf } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useEngine, useQuery } from "../engine/use-query.ts";
import { openFiles } from "../files/open.ts";
import { titleOf } from "../session/state.ts";
import { showSession } from "../stores/place.ts";
import { useSession } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import { Button, Notice, Panel, plural, View } from "../ui/index.ts";
import { BudgetPanel } from "./budget-panel.tsx";
import { CostsPanel } from "./costs-panel.tsx";
import styles from "./lab.module.css";
import { PlannersPanel } from "./planners-panel.tsx";
import { type LabRun, RunsPanel } from "./runs-panel.tsx";
import { TrainingPanel } from "./training-panel.tsx";

async function openPattern({ file: { name, text } }: PatternRun): Promise<void> {
  if (!familyOf(name)) await openFiles([{ name, blob: new Blob([text]) }]);
  showSession(name);
}

export default function LabView(): ReactNode {
  const settings = useSettings();
  const session = useSession();
  const [seed, setSeed] = useState(1);
  const [choice, setChoice] = useState<string>();
  const policy = useEngine(async (engine) => (await area(engine, "lab")).policy(settings), [settings]);
  const patterns = useEngine(async (engine) => (await area(engine, "lab")).patterns(settings, seed), [settings, seed]);
  const outline = useQuery(async (engine, key) => (await area(engine, "lab")).outline(key), []).data;

  const runs: LabRun[] = (patterns.data ?? []).map((run) => ({ ...run, open: () => void openPattern(run) }));
  if (session && outline) {
    const about = `The open session, ${plural(session.steps, "step")}`;
    runs.unshift({ ...outline, id: "session", name: titleOf(session), about, open: () => showSession(session.key) });
  }
  const chosen = runs.find(({ id }) => id === (choice ?? (session ? "session" : "cascade")));
  const path = chosen?.buckets.map(({ belief }) => belief) ?? [];
  const model = useMemo(() => upgradeModel(settings.model ?? DEFAULT_MODEL), [settings.model]);
  const error = policy.error ?? patterns.error;
  return (
    <View
      title="Lab"
      about="Change how Driftwatch decides, and see at once what it would do."
      actions={
        <Button
          icon={RotateCcw}
          disabled={(settings.costs ?? "general") === "general" && settings.budget === undefined}
          onClick={() => changeSettings({ costs: undefined, budget: undefined })}
        >
          Reset costs and budget
        </Button>
      }
    >
      {error && <Notice tone="bad">{error}</Notice>}
      <div className={styles.knobs}>
        <CostsPanel model={model} />
        <Panel title="Policy" about="The best action at each belief. Correct and escalate also wait for a CUSUM alarm.">
          <Simplex policy={policy.data} path={path} belief={path.at(-1)} />
          {chosen && <p className={`quiet ${styles.caption}`}>Path: {chosen.name}</p>}
        </Panel>
        <BudgetPanel model={model} />
      </div>
      <RunsPanel runs={runs} chosen={chosen?.id} onChoose={setChoice} onReseed={() => setSeed(seed + 1)} />
      <PlannersPanel />
      <TrainingPanel />
    </View>
  );
}
