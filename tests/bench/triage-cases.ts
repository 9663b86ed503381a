// Made-up alerts for the triage benchmark, model-written. Each tool has answers for a benign, a suspicious and a
// hostile host. `plain` uses the field's stock phrases; `reworded` says the same with no regard for any word list.
import { seededRandom } from "../../src/health/random.ts";

export const CLASSES = ["benign", "suspicious", "escalate"];

const ANSWERS = {
  plain: {
    hash: [
      ["The file is on the allowlist.", "This digest belongs to a trusted vendor."],
      ["The file is not on the allowlist.", "Unrecognised digest, first seen today."],
      ["The digest is a known trojan.", "This file is on the blocklist."],
    ],
    process: [
      ["Nothing unusual in the process tree.", "All processes are as expected."],
      ["The purpose of the process is unclear.", "An unfamiliar helper is running."],
      ["A reverse shell was started by the web server.", "Unexpected child process with injected code."],
    ],
    network: [
      ["Traffic is within the baseline.", "No beaconing or exfiltration."],
      ["One connection might be a developer's tunnel.", "An unrecognised host was contacted once."],
      ["Beaconing to a C2 address every minute.", "Exfiltration of 4 GB is under way."],
    ],
    signature: [
      ["Signed by the distribution.", "The signature is valid."],
      ["The binary is not signed.", "The certificate has expired."],
      ["The binary is packed and was tampered with.", "Obfuscated code with a revoked certificate."],
    ],
    patches: [
      ["The host is up to date.", "No critical vulnerabilities."],
      ["One package is outdated.", "A minor advisory applies."],
      ["A remote code flaw is being exploited.", "Critical flaw, exploit in the wild."],
    ],
    calendar: [
      ["This is scheduled maintenance.", "The change was approved."],
      ["This work was not scheduled.", "No approved change covers it."],
      ["Unauthorised use of an administrator's account.", "The account is reported compromised."],
    ],
  },
  reworded: {
    hash: [
      ["Identical to the copy that the vendor ships.", "We have run this exact file for years and it is harmless."],
      ["No database has heard of this file.", "Nobody vouches for this digest, and nobody condemns it."],
      ["Forty of sixty engines flag it as ransomware.", "The same file was used in last month's break-in."],
    ],
    process: [
      ["The same programs as on any other day.", "Everything running looks normal for this role."],
      ["We cannot say who launched it.", "It has no obvious owner, though it does little."],
      ["The database user has spawned an interactive root prompt.", "A rogue task is reading other tasks' memory."],
    ],
    network: [
      ["It talks only to its usual peers.", "No connection left the data centre."],
      ["A port is open that we may have seen on staging.", "A few packets went somewhere new."],
      ["Customer records are streaming to a foreign server.", "It phones home to a malicious domain."],
    ],
    signature: [
      ["The publisher's signature checks out.", "Its origin was verified against the vendor's key."],
      ["It carries no signature.", "The certificate is self-signed."],
      ["It is disguised as a system library.", "Someone altered it after release to hide a payload."],
    ],
    patches: [
      ["Every fix has been applied.", "No open advisories concern this machine."],
      ["It is two minor releases behind.", "One low-severity CVE remains open."],
      ["Anyone on the internet can run commands through this hole.", "The flaw is exploitable with no password."],
    ],
    calendar: [
      ["It matches a ticket that the owner filed last week.", "This is the planned Tuesday rollout."],
      ["No ticket mentions it.", "The owner has not answered yet."],
      ["The owner says it was not them.", "It used the login of someone who has left: a breach."],
    ],
  },
};
const NO_ANSWER = ["The query timed out.", "The service returned an empty page.", "Rate limit reached."];
/** The chance that the agent asks the tool that it has just asked, and hears the same again. */
const REPEAT = 0.15;
const CALLS = 8;

/** With chance `noise`, a tool fails or answers as for another class, each half of the time. */
export function triageCases({ seed, count, wording, noise }) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, (_, index) => {
    const truth = index % CLASSES.length;
    const unasked = Object.entries(ANSWERS[wording]);
    const findings = [];
    while (findings.length < CALLS && unasked.length > 0) {
      if (findings.length > 0 && random() < REPEAT) {
        findings.push(findings.at(-1));
        continue;
      }
      const [[tool, answers]] = unasked.splice(Math.floor(random() * unasked.length), 1);
      const misleading = pick([NO_ANSWER, answers[(truth + pick([1, 2])) % CLASSES.length]]);
      findings.push({ tool, result: pick(random() < noise ? misleading : answers[truth]) });
    }
    return { truth: CLASSES[truth], findings };
  });
}
