import { describeCall } from "../../facts/call.ts";
import { type Intervention, type InterventionMemory, intervene, type Situation } from "../../monitor/intervention.ts";
import type { HookMode, Steering } from "../../monitor/steering.ts";
import { sendBackMessage } from "../../review/send-back.ts";
import { critiqueOf } from "../../review/summary.ts";
import type { HookStatus } from "../../session/following.ts";
import type { HookEvent } from "../../trace/formats/hook-event.ts";
import { asList, type Json } from "../../trace/json.ts";
import type { FollowedFile } from "../indexing/followed-file.ts";
import type { Follower } from "../indexing/follower.ts";
import type { Experience } from "../server/experience.ts";
import type { Tolerance } from "../server/tolerance.ts";
import { appendRecords, logName, recordsOf } from "../store/logs.ts";
import { type AgentAdapter, answerOf, decode, halts, meansAt } from "./adapter.ts";
import { hookedAgentOf, hookLogOf } from "./agents.ts";
import { SteeringDesk } from "./steering-desk.ts";
import type { ToldByHooks } from "./told-by-hooks.ts";

/** Hooks installed for both the user and a project send each event twice, at the same moment. */
const REPEAT_WITHIN_MS = 1000;
/** A killed agent never ends its session, so past this many the quietest is dropped. Its notes and stop stay stored. */
const SESSIONS_KEPT = 500;

interface Hooked {
  mode: HookMode;
  memory: InterventionMemory;
  /** The ids of the notes that are in an answer which has yet to leave. */
  leaving: Set<string>;
  /** A session's hooks are decided one at a time, each on what the one before has stored. */
  deciding: Promise<unknown>;
  /** The log entry of the last prompt that was answered with a stop. A duplicate of it must not lift the stop. */
  halted?: Promise<FollowedFile>;
  recent: { identity: string; time: number; logged: Promise<FollowedFile> }[];
}

/**
 * Logs hook events and answers them. Decisions come from the log and not from the transcript, which lags behind.
 * Interventions go to a log of notes, which joins the timeline of either.
 */
export class HookedSessions {
  answered = 0;
  interventions = 0;
  readonly steering: SteeringDesk;
  readonly #follower: Follower;
  readonly #tolerance: Tolerance;
  readonly #experience: Experience;
  readonly #sessions = new Map<string, Hooked>();
  readonly #failed = (error: unknown): void => this.#follower.failed(error);

  constructor(follower: Follower, tolerance: Tolerance, experience: Experience) {
    this.#follower = follower;
    this.#tolerance = tolerance;
    this.#experience = experience;
    this.steering = new SteeringDesk(follower.store, this.#failed);
  }

  /** Once its hooks have ceased, a session has a status only while a note or a stop is left. */
  status(session: string, log: string, { hooks }: ToldByHooks): HookStatus | undefined {
    const [adapter, { notes, stop: stored }, live] = [hookedAgentOf(log), this.steering.of(session), hooks === "live"];
    // An agent that has gone on without its hooks is stopped no longer.
    const stop = hooks === "bypassed" && stored?.delivered ? undefined : stored;
    if (!live && !stop && notes.length === 0) return undefined;
    return { agent: adapter.label, mode: this.#sessions.get(session)?.mode, live, halts: halts(adapter), notes, stop };
  }

  /** `sent` says, once that is known, whether the answer reached the agent's connection. */
  async answer(adapter: AgentAdapter, payload: Json, mode: HookMode, sent: () => Promise<boolean>): Promise<Json> {
    if (adapter.isGuest?.(payload)) return {};
    const event = await decode(adapter, payload);
    const id = event.session;
    const hooked = this.#sessions.get(id) ?? {
      mode,
      memory: {},
      leaving: new Set(),
      deciding: Promise.resolve(),
      recent: [],
    };
    this.#sessions.delete(id);
    this.#sessions.set(id, hooked);
    if (this.#sessions.size > SESSIONS_KEPT) this.#sessions.delete(this.#sessions.keys().next().value!);
    hooked.mode = mode;
    const logged = this.#log(hooked, hookLogOf(adapter, id), event, payload);
    const situation = {
      ...(await this.#situation(hooked, event, await logged)),
      mode,
      can: meansAt(adapter, event),
    };
    const decided = hooked.deciding.then(() => this.#decide(id, hooked, situation, logged));
    hooked.deciding = Promise.allSettled([decided]);
    const intervention = await decided;
    if (intervention.note) this.#settle(id, hooked, intervention.note.id, sent()).catch(this.#failed);
    if (intervention.log.length > 0) await this.#record(id, intervention.log).catch(this.#failed);
    if (event.hook === "session-end") this.#sessions.delete(id);
    this.answered += 1;
    return adapter.encode(answerOf(adapter, event, intervention), event, payload);
  }

  async #situation(hooked: Hooked, event: HookEvent, file: FollowedFile): Promise<Omit<Situation, "mode" | "can">> {
    const { session, agent } = event;
    const recorder = file.recorder(session);
    const cause = event.hook === "result" && hooked.mode !== "watch" ? recorder?.freshSetback(agent) : undefined;
    const isFirstEnding = event.hook === "turn-end" && !event.again;
    return {
      moment: await this.#momentOf(event, file.name),
      agent,
      latest: recorder?.latest(agent),
      call: event.hook === "call" ? () => describeCall(event.name, event.input, event.cwd) : undefined,
      isTolerated: ({ fingerprint }) => this.#tolerance.has(recorder?.cwd, fingerprint),
      hint: cause && (await this.#experience.hint(session, recorder?.cwd, cause)),
      overrun: this.#experience.overrunOfHooked(session),
      review: () => (recorder && isFirstEnding ? sendBackMessage(critiqueOf(recorder.turnIssues())) : undefined),
    };
  }

  async #momentOf(event: HookEvent, log: string): Promise<Situation["moment"]> {
    if (event.hook === "call" || event.hook === "result" || event.hook === "turn-end") return event.hook;
    if (event.hook !== "prompt") return "other";
    // A prompt that the agent scheduled itself must not lift a stop, so a stopped session's log is searched for it.
    const earlier = this.steering.of(event.session).stop ? await recordsOf(this.#follower.store, log) : [];
    return event.text && !earlier.some(({ schedules }) => asList(schedules).includes(event.text))
      ? "prompt"
      : "wake-up";
  }

  async #decide(
    session: string,
    hooked: Hooked,
    situation: Situation,
    logged: Promise<FollowedFile>,
  ): Promise<Intervention> {
    const { stop, notes: waiting } = this.steering.of(session);
    const notes = waiting.filter(({ id }) => !hooked.leaving.has(id));
    const moment = logged === hooked.halted ? "other" : situation.moment;
    const { intervention, memory } = intervene({ ...hooked.memory, stop }, { ...situation, moment, notes });
    if (moment === "prompt" && intervention.stop) hooked.halted = logged;
    hooked.memory = memory;
    if (intervention.note) hooked.leaving.add(intervention.note.id);
    if (memory.stop !== stop) {
      await this.steering.change(session, (before) => ({ ...before, stop: memory.stop })).catch(this.#failed);
    }
    return intervention;
  }

  /** A note leaves the store only after the answer has left, so a crash may repeat one but loses none. */
  async #settle(session: string, hooked: Hooked, note: string, sent: Promise<boolean>): Promise<void> {
    const without = ({ notes, stop }: Steering): Steering => ({ notes: notes.filter(({ id }) => id !== note), stop });
    if (await sent) await this.steering.change(session, without);
    hooked.leaving.delete(note);
  }

  #log(hooked: Hooked, log: string, event: HookEvent, payload: Json): Promise<FollowedFile> {
    const time = Date.now();
    const identity = "id" in event && event.id ? `${event.hook} ${event.id}` : JSON.stringify(payload);
    hooked.recent = hooked.recent.filter((seen) => time - seen.time < REPEAT_WITHIN_MS);
    const repeated = hooked.recent.find((seen) => seen.identity === identity);
    if (repeated) return repeated.logged;
    const logged = this.#append(log, [{ version: 1, ...event, time }]);
    hooked.recent.push({ identity, time, logged });
    logged.catch(() => {
      hooked.recent = hooked.recent.filter((seen) => seen.logged !== logged);
    });
    return logged;
  }

  async #record(session: string, texts: string[]): Promise<void> {
    this.interventions += texts.length;
    const notes = texts.map((text) => ({ type: "note", kind: "intervention", time: Date.now(), text }));
    await this.#append(logName("notes", session), notes, { type: "session", version: 1, parent: session });
  }

  async #append(log: string, records: Json[], header?: Json): Promise<FollowedFile> {
    // The agent waits for every hook, and has its own transcript, so this does not wait for the disk.
    await this.#follower.store.write((writer) => appendRecords(writer, log, records, header), "quick");
    return this.#follower.refresh(log);
  }
}
