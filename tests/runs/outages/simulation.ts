/** Seeded services, each with its own traffic, background failures, bursts and deploys. */
import { pick, seededRandom } from "../../../src/health/random.ts";
import { clearOutages, raiseOutages, tidy } from "../../../src/runs/outages/outages.ts";
import { count, newWatch } from "../../../src/runs/outages/service-watch.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const DAY = 24 * HOUR;

const symptom = (key) => ({ key, clause: `${key} has failed`, breadth: 0, stands: true });

/** `share` of the sessions meet the outage: of all, or with `canary` of a new version that has a tenth of the traffic. */
export function simulate(seed, { days = 7, perDay, outage, threshold } = {}) {
  const random = seededRandom(seed);
  perDay ??= pick([50, 300, 2000], random);
  const rates = Array.from({ length: 1 + Math.floor(random() * 5) }, () =>
    pick([0.001, 0.005, 0.02, 0.05, 0.1, 0.3], random),
  );
  const lasts = pick([5000, MINUTE, 4 * MINUTE], random);
  // Some services run their sessions in batches, all at once.
  const batch = pick([1, 1, 1, 20, 100], random);
  const deployEvery = pick([DAY / 2, 2 * DAY, 30 * DAY], random);
  const total = days * perDay;
  const [from, to] = outage ? [outage.after, outage.after + outage.lasts] : [0, 0];
  // Half of the outages are a rise in a cause that was there before.
  const down = random() < 0.5 ? "cause 0" : "new cause";
  const events = [];
  let [time, blip, blipCause] = [0, 0, ""];
  for (let n = 0; n < total; n++) {
    if (n % batch === 0) time -= (Math.log(1 - random()) * DAY * batch) / perDay;
    const swing = 1 + 0.3 * Math.sin((2 * Math.PI * time) / DAY);
    const causes = rates.flatMap((rate, at) => (random() < rate * swing ? `cause ${at}` : []));
    // About once a day, up to six sessions in a row fail alike.
    if (blip === 0 && random() < 1 / Math.max(perDay, 300))
      [blip, blipCause] = [1 + Math.floor(random() * 6), pick(["cause 0", "blip"], random)];
    if (blip > 0 && blip--) causes.push(blipCause);
    let version = `1.${Math.floor((time + random() * HOUR) / deployEvery)}`;
    const isDuring = n >= from && n < to;
    if (isDuring && outage.canary && random() < 0.1) version = "canary";
    const isDown = isDuring && (!outage.canary || version === "canary") && random() < outage.share;
    if (isDown) causes.push(down);
    const session = { key: `s${n}`, id: `s${n}`, version, isHistory: false, n, isDown };
    const end = time + 1 + 2 * lasts * random() * (causes.length > 0 ? 0.5 : 1);
    events.push({ at: time, session, symptoms: [], running: true });
    for (let at = time + 30_000; at < end; at += 30_000) events.push({ at, session, symptoms: [], running: true });
    events.push({ at: end, session, symptoms: [...new Set(causes)].map(symptom), running: false });
  }
  const [watch, counted, raised, cleared] = [newWatch("refunds"), new Map(), [], []];
  let [affected, ended] = [0, 0];
  for (const { at, session, symptoms, running } of events.sort((a, b) => a.at - b.at)) {
    counted.set(session.key, count(watch, { ...session, symptoms, running }, counted.get(session.key), at));
    if (running) continue;
    affected += Number(session.isDown);
    ended += 1;
    if (symptoms.length > 0) raised.push(...raiseOutages(watch, at, threshold).map(() => affected));
    if (watch.open.length > 0) cleared.push(...clearOutages(watch, at).map(() => ended - to));
    if (ended % 20 === 0) tidy(watch, at);
  }
  // For each alert, the sessions affected by then. For each clearing, the sessions since the outage ended.
  return { raised, cleared, sessions: total, batch, watch };
}

export const OUTAGES = {
  "every session": { after: 400, lasts: 300, share: 1 },
  "every session, no history": { after: 0, lasts: 300, share: 1 },
  "half of the sessions": { after: 400, lasts: 300, share: 0.5 },
  "half of the sessions, no history": { after: 0, lasts: 300, share: 0.5 },
  "a fifth of the sessions": { after: 400, lasts: 300, share: 0.2 },
  "a canary with a tenth of the traffic": { after: 400, lasts: 300, share: 1, canary: true },
};

export const withOutage = (seed, outage, threshold) => simulate(seed, { days: 1, perDay: 1500, outage, threshold });
