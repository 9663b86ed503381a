/** Puts followed, pushed and hooked sessions to the judge. */

import { Consultation } from "../../judge/consultation.ts";
import type { Judge } from "../../judge/judge.ts";
import type { Opinion } from "../../judge/opinion.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import { Recent } from "../../trace/recent.ts";
import { hookedAgentOf } from "../agents/agents.ts";
import { harnessRoot, isUnder } from "../indexing/folders.ts";
import type { FollowedFile } from "../indexing/followed-file.ts";
import { causeOf } from "../store/files.ts";
import { isHookLog } from "../store/logs.ts";
import { keepOpinion } from "../store/opinions.ts";
import type { ServerContext } from "./context.ts";

/** A session that has not moved for this long is history, though its file has just been read. */
const LIVE_FOR_MS = 60_000;

export function judgingBy(judge: Judge): Judging {
  return {
    consultation: () => new Consultation(),
    keep(opinion) {
      try {
        keepOpinion(opinion);
        return true;
      } catch (error) {
        judge.sayOnce("store", `An opinion could not be kept in the data folder: ${causeOf(error)}.`);
        return false;
      }
    },
  };
}

/** A question about a session's main agent, and the files whose Monitors expect its answer. */
interface Asked {
  step: number;
  answer: Promise<Opinion | undefined>;
  files: Set<string>;
}

/** The same for a session's hook log and its transcript, also before both have been found. */
function nameOf(file: FollowedFile, id: string): string {
  const format = isHookLog(file.name) ? hookedAgentOf(file.name).transcript : file.recorder(id)?.format;
  return `${format} ${id}`;
}

/** The numbers of the steps since the last prompt. */
function stepsIn({ window }: Consultation): number[] {
  const turn = window.slice(window.findLastIndex(({ type }) => type === "prompt") + 1);
  return turn.flatMap((entry) => (entry.type === "step" ? entry.step.number : []));
}

export function askWhenInDoubt({ index, wall, maskers }: ServerContext, judge: Judge): void {
  const latest = new Recent<Asked>();

  /** Takes up the question that the session's other record has put about one of this turn's steps, if there is one. */
  function joinIn(file: FollowedFile, id: string, consultation: Consultation): boolean {
    const asked = latest.get(nameOf(file, id));
    if (!asked || asked.files.has(file.name) || ![file.name, ...asked.files].some(isHookLog)) return false;
    if (!stepsIn(consultation).includes(asked.step)) return false;
    asked.files.add(file.name);
    consultation.expect(asked.answer);
    return true;
  }

  function ask(file: FollowedFile, id: string, agent: string | undefined, consultation: Consultation): void {
    const own = index.memberIn(file, id);
    const [main, hookLog] = [own?.group?.members[0], own?.group?.hookLog];
    const session = main && wall.session(main.held.part.summary.key);
    if (!session) return;
    const answer = judge.opinionOn(consultation.window, () => maskers.of(session));
    consultation.expect(answer);
    const step = stepsIn(consultation).at(-1);
    if (agent !== undefined || !step) return;
    const files = new Set([file.name]);
    latest.set(nameOf(file, id), { step, answer, files });
    // Hooks are answered from their own log, and the page shows the transcript. One answer serves both.
    const twin = own === hookLog ? main : own === main ? hookLog : undefined;
    const other =
      twin && index.follower.files.get(twin.file.name)?.recorder(twin.id)?.opinions?.consultation(undefined);
    if (!twin || !other?.mayAsk) return;
    files.add(twin.file.name);
    other.expect(answer);
  }

  function look(file: FollowedFile): void {
    for (const [id, held] of file.sessions) {
      const recorder = file.recorder(id);
      if (!recorder?.opinions || Date.now() - held.changedAt > LIVE_FOR_MS) continue;
      for (const [agent, consultation] of recorder.opinions.consultations) {
        const last = consultation.window.at(-1);
        // An agent that has finished has no step left to take the answer.
        if (!last || last.type === "reply" || !consultation.mayAsk) continue;
        if (agent === undefined && joinIn(file, id, consultation)) continue;
        if (recorder.latest(agent)?.action !== "gather") continue;
        if (agent !== undefined || held.part.summary.turn === "working") ask(file, id, agent, consultation);
      }
    }
  }

  // The harness has its own Monitor and its own judge, and its trace must replay as that Monitor decided.
  const harness = harnessRoot();
  index.follower.on("change", (file) => {
    // A timer lets the hook that brought the change be answered first.
    if (file.active && !isUnder(file.name, harness)) setTimeout(() => void index.shown(file).then(() => look(file)), 0);
  });
}
