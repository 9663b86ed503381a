import { CASES, triageTable } from "./triage-table.ts";

export default function ({ report }) {
  for (const { evidence, name, exact, abstained, wrong, missed, overEscalated, calls } of triageTable()) {
    const rest = `${abstained} abstained, ${wrong} wrong (${overEscalated} over-escalated, ${missed} attacks passed), ${calls.toFixed(1)} calls`;
    report({ name: `${evidence}: ${name}`, value: exact, unit: `exact of ${CASES}; ${rest}` });
  }
}
