/** Seeded services, each with its own traffic, background failures, bursts and deploys. */
import { pick, seededRandom } from "../../../src/health/random.ts";
import { clearOutages, raiseOutages, tidy } from "../../../src/runs/outages/outages.ts";
import { count, newWatch } from "../../../src/runs/outages/service-watch.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const DAY = 24 * HOUR;

const symptom = (key) => ({ key, clause: `${key} has failed`, breadth: 0, stands: true });

/**
 * `share` of the sessions meet the outage: of all, or with `canary` of a new version that has a tenth of the traffic.
 * With `strikesRunning` it comes at a moment, and also reaches the sessions that began before and are still at work.
 * `shape` is one of `SHAPES`.
 */
export function simulate(seed, { days = 7, perDay, outage, shape = {} } = {}) {
  const random = seededRandom(seed);
  perDay ??= pick([50, 300, 2000], random);
  const rates = Array.from({ length: 1 + Math.floor(random() * 5) }, () =>
    pick([0.001, 0.005, 0.02, 0.05, 0.1, 0.3], random),
  );
  const lasts = pick([5000, MINUTE, 4 * MINUTE], random);
  const { failsIn = 0.5, duration = (random) => 2 * random(), failsMidway = false } = shape;
  // Some services run their sessions in batches, all at once.
  const batch = pick(shape.batches ?? [1, 1, 1, 20, 100], random);
  const deployEvery = pick([DAY / 2, 2 * DAY, 30 * DAY], random);
  const total = days * perDay;
  const [from, to] = outage ? [outage.after, outage.after + outage.lasts] : [0, 0];
  // Half of the outages are a rise in a cause that was there before.
  const down = random() < 0.5 ? "cause 0" : "new cause";
  const sessions = [];
  let [time, blip, blipCause] = [0, 0, ""];
  for (let n = 0; n < total; n++) {
    const begins = shape.ragged ? random() < 1 / batch : n % batch === 0;
    const apart = shape.atOnce ? lasts / shape.atOnce : DAY / perDay;
    if (begins) time -= Math.log(1 - random()) * batch * apart;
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
    const end = time + 1 + lasts * duration(random) * (causes.length > 0 ? failsIn : 1);
    sessions.push({ key: `s${n}`, id: `s${n}`, version, isHistory: false, isDown, causes, start: time, end });
  }
  const onset = sessions[from].start;
  for (const session of outage?.strikesRunning ? sessions.slice(0, from) : []) {
    if (session.end <= onset) continue;
    const end = onset + (session.end - onset) * Math.min(1, failsIn);
    Object.assign(session, { isDown: true, causes: [...session.causes, down], end });
  }
  const events = sessions.flatMap((session) => {
    const { start, end, causes } = session;
    const symptoms = [...new Set(causes)].map(symptom);
    const own = [{ at: end, session, symptoms, running: false, strikes: !failsMidway }];
    for (let at = start; at < end; at += 30_000) own.push({ at, session, symptoms: [], running: true });
    const midway = session.isDown ? (Math.max(start, onset) + end) / 2 : (start + end) / 2;
    if (failsMidway) own.push({ at: midway, session, symptoms, running: true, strikes: true });
    return own;
  });
  const [watch, counted, raised, cleared] = [newWatch("refunds"), new Map(), [], []];
  let [affected, ended] = [0, 0];
  for (const { at, session, symptoms, running, strikes } of events.sort((a, b) => a.at - b.at)) {
    counted.set(session.key, count(watch, { ...session, symptoms, running }, counted.get(session.key), at));
    if (strikes) affected += Number(session.isDown);
    if (strikes && symptoms.length > 0) raised.push(...raiseOutages(watch, at).map(() => affected));
    if (running) continue;
    ended += 1;
    if (watch.open.length > 0) cleared.push(...clearOutages(watch, at).map(() => ended - to));
    if (ended % 20 === 0) tidy(watch, at);
  }
  // For each alert, the sessions affected by then. For each clearing, the sessions since the outage ended.
  return { raised, cleared, sessions: total, watch, background: down === "cause 0" ? rates[0] : 0 };
}

export const OUTAGES = {
  "every session": { after: 400, lasts: 300, share: 1 },
  "every session, also those at work": { after: 650, lasts: 300, share: 1, strikesRunning: true },
  "every session, no history": { after: 0, lasts: 300, share: 1 },
  "half of the sessions": { after: 400, lasts: 300, share: 0.5 },
  "half of the sessions, no history": { after: 0, lasts: 300, share: 0.5 },
  "a fifth of the sessions": { after: 400, lasts: 300, share: 0.2 },
  "a canary with a tenth of the traffic": { after: 400, lasts: 300, share: 1, canary: true },
};

/** Ways in which a service's sessions overlap. `failsIn` is how long a failing session takes, against a sound one. */
export const SHAPES = {
  mixed: {},
  "batches of 100": { batches: [100] },
  "batches of 500": { batches: [500] },
  "batches of 100 that fail at once": { batches: [100], failsIn: 0.02 },
  "200 at a time": { batches: [1], atOnce: 200 },
  "batches of about 60": { batches: [60], ragged: true, failsIn: 1 },
  "batches of 40 or 250 that time out": { batches: [40, 250], failsIn: 3 },
  "batches of 150 that fail and go on": { batches: [150], failsIn: 1, failsMidway: true },
  "80 at a time, a few very long": {
    batches: [1, 7],
    atOnce: 80,
    failsIn: 0.2,
    duration: (random) => 0.3 / (1 - random()) ** 0.6,
  },
  "batches of 30 or 70 of equal length": {
    batches: [30, 70],
    failsIn: 0.9,
    duration: (random) => 0.9 + 0.2 * random(),
  },
  "batches of about 120 that fail late": { batches: [120], ragged: true, failsIn: 1.6 },
  "50 at a time that fail early and go on": { batches: [1, 10], atOnce: 50, failsIn: 0.3, failsMidway: true },
  // The method was settled on the shapes above, before these were written.
  "batches of about 35 with a long tail": {
    batches: [35],
    ragged: true,
    failsIn: 2,
    duration: (random) => -Math.log(1 - random()),
  },
  "batches of 50 or 90, 120 at a time": { batches: [50, 90], atOnce: 120, failsIn: 0.7 },
};

export const withOutage = (seed, outage, shape) => simulate(seed, { days: 1, perDay: 1500, outage, shape });
