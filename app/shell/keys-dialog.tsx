import type { ReactNode } from "react";
import { Dialog, Row, Table } from "../ui/index.ts";

const KEYS: [action: string, ...keys: string[]][] = [
  ["Next step or turn", "j", "→"],
  ["Previous step or turn", "k", "←"],
  ["Next or previous row, in the list of steps", "↓", "↑"],
  ["List the turns, or the steps", "t"],
  ["Enlarge the step", "e"],
  ["Next incident", "n"],
  ["Previous incident", "p"],
  ["First step", "Home"],
  ["Last step, following new ones", "End"],
  ["Play or pause", "Space"],
  ["Zoom the charts in, out or back", "+", "-", "0"],
  ["Search the steps", "/"],
  ["Search all sessions", "s"],
  ["Go to a panel, in the order of their links", "1–8"],
  ["Previous or next session", "[", "]"],
  ["Open files", "o"],
  ["Settings", ","],
  ["This list", "?"],
];

export default function KeysDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <Table label="Keyboard shortcuts">
        <tbody>
          {KEYS.map(([action, ...keys]) => (
            <tr key={action}>
              <th scope="row">{action}</th>
              <td>
                <Row>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </Row>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Dialog>
  );
}
