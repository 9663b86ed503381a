/** Secrets that are known by their own format, wherever they stand. */

import { matchSecrets, type Secret, type SecretPattern } from "./finding.ts";
import { isPlaceholder, looksRandom } from "./values.ts";

const raw = String.raw;
const TAIL = raw`[\w-]`;

/** Prefixes and lengths as each provider issues them. */
const VENDORS: [kind: string, format: string][] = [
  ["Anthropic key", `sk-ant-${TAIL}{20,400}`],
  ["API key", raw`sk-(?=${TAIL}{0,80}\w{12})(?=${TAIL}{0,80}[A-Z\d]${TAIL}{0,80}\d)${TAIL}{20,400}`],
  ["API key", raw`(?:gsk_|xai-|pplx-|r8_|tvly-|lsv2_(?:pt|sk)_|lin_api_|do[opr]_v1_|sbp_|ntn_)\w{30,200}`],
  ["API key", raw`(?:shp(?:at|ca|pa|ss)_|glsa_|figd_)${TAIL}{30,200}|(?:glc_|ops_ey)[\w+/=]{32,2000}|dapi[\da-f]{32}`],
  ["Driftwatch token", raw`dwt_[\da-f]{48}`],
  ["GitHub token", raw`gh[pousr]_\w{30,255}|github_pat_\w{30,255}`],
  ["GitLab token", raw`gl(?:pat|rt|dt|ptt)-[\w.-]{19,200}\w`],
  ["AWS access key", raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`],
  ["Google key", raw`AIza${TAIL}{35}|ya29\.[\w.-]{20,2000}|GOCSPX-${TAIL}{20,60}`],
  ["Slack token", raw`(?:xox[abeoprs]|xapp)-\d${TAIL}{10,250}`],
  ["Stripe key", raw`(?:[sr]k_(?:live|test)|whsec)_\w{16,250}`],
  ["Hugging Face token", raw`hf_[A-Za-z\d]{30,100}`],
  ["package registry token", raw`npm_[A-Za-z\d]{36}|pypi-Ag${TAIL}{40,1000}|dckr_pat_${TAIL}{20,100}`],
  ["SendGrid key", raw`SG\.${TAIL}{16,40}\.${TAIL}{16,80}`],
  ["Vault token", raw`hv[sbr]\.${TAIL}{24,400}`],
  ["private key", raw`AGE-SECRET-KEY-1[A-Z\d]{58}`],
  ["JSON web token", raw`eyJ${TAIL}{8,2000}(?:\.${TAIL}{8,16000}){1,4}`],
];

/** The start of a word, also after the `%3D` of a URL, a shell's `:-` and the minus of a diff. */
const WORD_START = raw`(?<=^|[^\w-]|%3D|%20|:-|(?:^|\n)-)`;
const PEM = raw`[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
const BASE64 = raw`[A-Za-z\d+/=]`;

const known = (kind: string, pattern: string): SecretPattern => ({ kind, pattern: new RegExp(pattern, "dg") });

const ANY_VENDOR = VENDORS.map(([, format]) => `(${format})`).join("|");
const VENDOR_KEY = new RegExp(raw`\b${WORD_START}(?:${ANY_VENDOR})|(?<=%3D|%20)(?:${ANY_VENDOR})`, "g");

const BLOCKS: SecretPattern[] = [
  known("private key", raw`-----BEGIN${PEM}(?=[^]{0,200}?${BASE64}{32})((?:(?!-----)[^]){1,16000})`),
  // Output that was cut at its head keeps only the end of a key.
  known("private key", raw`-----END${PEM}(?<=\b((?:${BASE64}{1,80} {0,8}\n){1,200})-----END${PEM})`),
  known("webhook address", raw`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,200})`),
];

/** Most vendors issue a short prefix and a long random tail, so their keys are found without being listed. */
const LIKELY: SecretPattern[] = [
  {
    kind: "API key",
    pattern: /(?<![\w+/-])(?:[A-Za-z][A-Za-z\d]{1,9}[_-]){1,3}[A-Za-z\d]{32}[\w-]{0,400}/dg,
    accept: (value) => /[A-Z].*[a-z]/.test(value.slice(-32)) && looksRandom(value) && !isPlaceholder(value),
  },
  { kind: "password hash", pattern: /\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$[\w$=,+./]{20,200}/dg },
];

/** Secrets that their issuer's format makes certain. */
export function certainSecrets(text: string): Secret[] {
  const found = matchSecrets(text, BLOCKS, true);
  // Not `matchAll`, which copies this long pattern for every text.
  for (let match = VENDOR_KEY.exec(text); match; match = VENDOR_KEY.exec(text)) {
    const [kind] = VENDORS[(match.findIndex((group, at) => at > 0 && group !== undefined) - 1) % VENDORS.length]!;
    found.push({ kind, start: match.index, end: match.index + match[0].length, certain: true });
  }
  return found;
}

export function likelyFormats(text: string): Secret[] {
  return matchSecrets(text, LIKELY, false);
}
