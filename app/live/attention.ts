import { type Alert, newAlerts } from "../../src/live/alerts.ts";
import { needsPerson, standingOf } from "../../src/live/state.ts";
import { describeOutage, type Outage } from "../../src/runs/outages/outage.ts";
import { projectOf } from "../../src/session/project.ts";
import { asList, asText, tryParse } from "../../src/trace/json.ts";
import { titleOf } from "../session/state.ts";
import { masked } from "../share/masked.ts";
import { go, showSession } from "../stores/place.ts";
import { judgedAt, useLive } from "./store.ts";

/** Silence is shown in whole minutes, so the clock need not tick faster. */
const TICK_MS = 10_000;
/** Shared by the tabs and kept across reloads, so that an incident notifies once. */
const TOLD_KEY = "driftwatch-alerts";
const OUTAGES_TOLD_KEY = "driftwatch-outages";

const storedList = (key: string): string[] => asList(tryParse(localStorage.getItem(key) ?? "")).map(asText);

const plainTitle = document.title;
const openedAt = Date.now();

export const canNotify = "Notification" in globalThis;

/** The system keeps notifications, shows them on a locked screen and may pass them to a phone, so they are masked. */
async function notify({ id, state, reason, session }: Alert): Promise<void> {
  const name = [session.following?.by === "replay" && "Replay", projectOf(session), titleOf(session)];
  // If they cannot be masked, the person is still called, in words that quote nothing.
  const [title, why] = await masked(session.key, [name.filter(Boolean).join(": "), reason]).catch(() => [
    "Driftwatch",
    `A session is ${state}`,
  ]);
  show(id, title!, why!, () => showSession(session.key));
}

function show(tag: string, title: string, text: string, open: () => void): void {
  const notification = new Notification(title, { body: text.replaceAll("`", ""), tag, icon: "./icon.svg" });
  notification.addEventListener("click", () => {
    focus();
    open();
    notification.close();
  });
}

const tagOf = ({ id, clearedAt }: Outage): string => `${id} ${clearedAt}`;

/** The names of the service, its versions and the tool come from traces, so they are masked too. */
async function notifyOfOutage(outage: Outage): Promise<void> {
  const [title, text] = await import("../../src/masking/masker.ts").then(
    ({ Masker }) => [outage.service, describeOutage(outage)].map((words) => new Masker().clipped(words)),
    () => ["", outage.clearedAt === undefined ? "Many sessions fail alike" : "An outage has cleared"],
  );
  show(tagOf(outage), title || "Driftwatch", text!, () => go({ view: "wall", query: `outage=${outage.id}` }));
}

/** Tells of each outage when it begins and when it clears. */
function notifyOfOutages(outages: readonly Outage[]): void {
  const told = storedList(OUTAGES_TOLD_KEY);
  const news = outages.filter((outage) => !told.includes(tagOf(outage)) && (outage.clearedAt ?? openedAt) >= openedAt);
  if (news.length > 0) localStorage.setItem(OUTAGES_TOLD_KEY, JSON.stringify(outages.map(tagOf)));
  for (const outage of news) void notifyOfOutage(outage);
}

function callForAttention(): void {
  const { sessions, outages } = useLive.getState();
  const now = judgedAt(useLive.getState());
  const needy = [...sessions.values()].filter((session) => needsPerson(standingOf(session, now).state));
  const calls = needy.length + outages.filter(({ clearedAt }) => clearedAt === undefined).length;
  document.title = calls > 0 ? `(${calls}) ${plainTitle}` : plainTitle;
  if (!canNotify || Notification.permission !== "granted") return;
  notifyOfOutages(outages);
  const before = storedList(TOLD_KEY);
  const { alerts, told } = newAlerts(sessions.values(), before, openedAt, now, outages);
  if (told.some((id, at) => id !== before[at])) localStorage.setItem(TOLD_KEY, JSON.stringify(told));
  for (const alert of alerts) void notify(alert);
}

let watching = false;

/** Keeps the count in the tab's title, and sends a desktop notification for each alert if that is allowed. */
export function watchForAttention(): void {
  if (watching) return;
  watching = true;
  useLive.subscribe(callForAttention);
  setInterval(() => useLive.setState({ now: Date.now() }), TICK_MS);
}
