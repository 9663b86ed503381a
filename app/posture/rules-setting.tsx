import { type ReactNode, useState } from "react";
import { ask, changeSettings } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { Setting } from "../shell/setting.tsx";
import { useSettings } from "../stores/settings.ts";
import { Button, FileButton, messageOf, Notice, plural, Row } from "../ui/index.ts";

export default function RulesSetting(): ReactNode {
  const { rules } = useSettings();
  const [error, setError] = useState<string>();
  async function use(file?: File): Promise<void> {
    try {
      const loaded = file && (await ask(undefined, async (engine) => (await area(engine, "posture")).readRules(file)));
      setError(undefined);
      await changeSettings({ rules: loaded });
    } catch (cause) {
      setError(messageOf(cause));
    }
  }
  const about = rules
    ? `${rules.name ?? "Your rules are in use"} (${plural(rules.states.length, "state")}).`
    : "Hard rules on the order of tool calls, in YAML or JSON. Breaking one is an incident.";
  return (
    <>
      <Setting name="Rules" about={about}>
        <Row>
          {rules && <Button onClick={() => use()}>Remove rules</Button>}
          <FileButton accept=".yaml,.yml,.json" onFile={use}>
            Load rules
          </FileButton>
        </Row>
      </Setting>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}
