/**
 * Secrets that have no name beside them, and that only their position in an address, a file or a command gives
 * away.
 */

import { VALUE } from "./assigned.ts";
import { matchSecrets, type Secret, type SecretPattern } from "./finding.ts";
import { isUnlikeName } from "./nearness.ts";
import {
  isExpression,
  isPlaceholder,
  looksChosen,
  looksDisguised,
  looksLikeHash,
  looksRandom,
  looksStrong,
} from "./values.ts";

const raw = String.raw;
const generated = (value: string): boolean => looksRandom(value) || looksLikeHash(value);
const unlikeWord = (value: string): boolean => looksRandom(value) || looksChosen(value);
const likePassword = (value: string): boolean => looksStrong(value) || looksDisguised(value);
/** One word, as people choose it: no commit, and no name with a serial number such as `node001`. */
const likeWeakPassword = (value: string): boolean =>
  looksChosen(value) && /^[A-Za-z][A-Za-z\d!@#$%^*]+$/.test(value) && !/^[\da-f]+$|[a-z]0\d+$/i.test(value);

interface Position extends SecretPattern {
  /** Every match holds one of these, in either case. The pattern is tried only on a text that holds one. */
  cues: string[];
}

/** A bar separates the `cues`. */
function at(
  kind: string,
  cues: string,
  pattern: string,
  accept: (value: string) => boolean = () => true,
  flags = "",
): Position {
  return {
    kind,
    cues: cues.split("|"),
    pattern: new RegExp(pattern, `dg${flags}`),
    accept: (value) => accept(value) && !isPlaceholder(value),
  };
}

const USER = raw`["']?[^\s:%"']{0,100}`;
const WORD = raw`[^\s"'\x60]{1,400}`;
const ARGUMENT = raw`["']([^\s"']{8,100})["'](?=\s{0,40}[,)])`;
const QUOTED_ARGUMENT = `,"|,'|, "|, '`;
/** An argument that could name an account: any quoted name, or a variable that is called so. */
const ACCOUNT = raw`["']\w[\w.@\\-]{1,60}["']|(?:user|login|email|account)(?:_?(?:name|id))?`;
/** A regular expression or a format, which mixes letters, digits and signs as a password does. */
const PATTERN = /\w-\w\]|\\[dwsbxn.]|\.[*+]|^\^|%[\d.]*[sdvY]\b|:\/\/|@[a-z\d-]+\.[a-z]/;

/** Programs that take a password on their command line, with what stands before it there. */
const PROGRAMS: [cues: string, programs: string, before: string][] = [
  ["mysql|mariadb|7z|rar |rar.", raw`(?:mysql|mariadb)[\w-]{0,8}|7z[az]?|(?:un)?rar`, "-p"],
  ["sshpass", "sshpass(?= -p)", "-p ?"],
  [" login|mongo", raw`(?:docker|podman|helm|az|oc|cf) (?:registry )?login|mongo\w{0,7}`, "-p ?"],
  ["sqlcmd|bcp|isql|ipmitool|zip|mosquitto", "sqlcmd|bcp|isql|ipmitool|(?:un)?zip|mosquitto_[ps]ub", "-P ?"],
  ["redis-cli|valkey-cli", "redis-cli|valkey-cli", "-a "],
  ["ldap|security add", raw`ldap[a-z]{3,6}|security add-\w{7,8}-password`, "-w ?"],
  ["curl|http |http.|https |https.|xh", "curl|https?|xh", `(?:-[ua] ?|--(?:proxy-)?user[ =])${USER}:`],
  ["smbclient|rpcclient", "smbclient|rpcclient", `-U ?${USER}%`],
  ["htpasswd", "htpasswd", raw`-\w{0,4}b\w{0,4} \S{1,200} \S{1,100} `],
  ["net |net.", "(?<!-)net", raw`user \S{1,100} (?!/)`],
  ["sqlplus", "sqlplus", raw`\w{1,60}/`],
  ["alias set", "mc", raw`alias set (?:\S{1,200} ){3}`],
  ["rabbitmqctl", "rabbitmqctl", raw`(?:add_user|change_password) \S{1,100} `],
];
const COMMANDS = PROGRAMS.map(([cues, programs, before]) =>
  at("password", cues, raw`\b(?:${programs})(?:\.exe)? (?:[^\n|;&]{0,300}?\s)??${before}${VALUE}`),
);

const POSITIONS: Position[] = [
  at(
    "password in a URL",
    "://",
    raw`://[^\s:/"'[]{0,200}:(?!\d{1,5}[/?])([^\s"'\x60]{1,200}?)@(?=[\w[][^\s@/"'\x60]{0,200}(?![^\s/"'\x60]))`,
  ),
  at(
    "password in a URL",
    "@",
    raw`:(?:\w{1,40}/)?([^\s:/"'@]{6,200})@(?:tcp\(|[A-Za-z][\w.-]{0,100}[:/](?![\da-f]{12}))`,
    unlikeWord,
  ),
  at("token in a URL", "://", raw`://[\w.-]{1,100}/v\d/([\w-]{20,200})(?![\w/-])`, generated),
  at("token in a URL", "@", raw`://([\w-]{16,200}):?@`, generated),
  at(
    "token in a URL",
    "key=|sig=|signature=|code=",
    raw`[?&](?:key|sig|signature|x-amz-signature|code)=([\w%+/=.~-]{16,2000})`,
    undefined,
    "i",
  ),
  at("token in a URL", "hook|/bot", raw`(?:hooks?/|/bot\d{6,12}:)(?:[\w-]{1,20}/){0,3}([\w-]{20,200})`, looksRandom),
  at(
    "authorization header",
    "authorization",
    raw`authorization\W{1,8}(?:basic|bearer|token|bot|apikey) ([\w+/=.~:-]{8,8000})`,
    undefined,
    "i",
  ),
  at("cookie", "cookie", raw`\bcookie ?["']?: {0,2}["']?([\w.-]{1,80}=(?!\.)[^\n"'\x60\\]{6,8000})`, undefined, "i"),
  // An account's name and then its password: `"root", "…"`, `admin / …`, `IDENTIFIED BY …`.
  at(
    "password",
    `root|admin|postgres|identified|sa"|sa'|sa |sa/|sa:`,
    raw`(?:\b(?<!\/)(?:root|admin|sa|postgres)(?:["'], ?["']| ?[/:] ?)|\bidentified by "?)([^\s"'\x60;,)]{8,100})`,
    (value) => looksChosen(value) && isUnlikeName(value),
    "i",
  ),
  // A later argument of any call, if it meets a password policy.
  at(
    "password",
    QUOTED_ARGUMENT,
    raw`, ?(?=["'][^\s"'!@#$%^*&?]{0,99}[!@#$%^*&?])${ARGUMENT}`,
    (value) => looksStrong(value) && !isExpression(value) && !PATTERN.test(value),
  ),
  // Whatever the call or the program, a password comes straight after the name of its account.
  at(
    "password",
    QUOTED_ARGUMENT,
    raw`,(?= ?["'][a-z][a-z\d!@#$%^*]{5,99}["'])(?<=\w\((?:[^\n()[{]{0,200}[\s,._$])?\w{0,20}?(?:${ACCOUNT}),) ?["']([^\s"']{6,100})["'] ?[,)]`,
    likeWeakPassword,
    "i",
  ),
  at(
    "password",
    "-p|-w",
    raw`\s(?:-[uUl] ?|--(?:user(?:name)?|login)[ =])\w\S{0,60} (?:[^\n|;&]{0,100}?\s)??-[pPw] ?${VALUE}`,
    likeWeakPassword,
  ),
  at(
    "password",
    " root| admin|@",
    raw`(?: root| admin|\w@[\w-]{1,60}\.[a-z.]{2,20}) ["']?([^\s"']{8,100})["']?(?= *(?:$|[\n;&|>-]))`,
    likeWeakPassword,
  ),
  // A line of .pgpass.
  at(
    "password",
    "0:|1:|2:|3:|4:|5:|6:|7:|8:|9:|*:",
    raw`:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):[A-Za-z_][\w.@-]{0,62}:(${WORD})(?= *(?:["'\n]|$))`,
  ),
  // A login of .netrc, and a user of SQL.
  at("password", "password", raw`\blogin \S{1,100}\s{1,10}password (${WORD})`),
  at(
    "password",
    "identified|password",
    raw`\b(?:identified (?:with \w{1,40} )?by|password) N?'([^\n']{1,200})'`,
    (value) => !/^\W* /.test(value),
    "i",
  ),
  at(
    "password",
    "--password-stdin|--with-token|sudo -S",
    raw`\b(?:echo|printf) (?:-n )?${VALUE} ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S)`,
  ),
  at("password", "chpasswd|base64", raw`\becho ["']?\w{1,40}:(${WORD})["']? ?\| ?(?:sudo )?(?:chpasswd|base64)`),
  // Help text follows a flag with a capitalised word.
  at(
    "password",
    "password|passphrase|requirepass",
    raw`(?:\s--[a-z-]{0,30}pass(?:word|phrase)|\brequirepass) (?!-)${VALUE}`,
    (value) => !/^(?:[A-Z_]+|[A-Z][a-z]+|[a-z]{1,4})$/.test(value),
  ),
  at(
    "password",
    "-p |-w |-a |-k |-N |/p |/p:",
    raw`\s(?:-[pPwakN] |/[pP][ :])${VALUE}`,
    (value) => looksRandom(value) || likePassword(value),
  ),
  at(
    "password",
    "user |user:|user=|username|login|log in|signin|sign in",
    raw`\b(?:user(?:name)?|(?:log|sign) ?in (?:with|as))[ :=]{1,3}\S{1,60} (?:and |/ )?${VALUE}`,
    likePassword,
    "i",
  ),
];

/** A call that opens a connection takes the password after the address or the account's name. */
const CONNECTS = "connect|datasource|mysqli|pdo|ftp|smtp|imap|logon|signin|sign_in|bind_s";
const CONNECTIONS = [1, 2, 3].map((place) =>
  at(
    "password",
    CONNECTS,
    raw`(?:${CONNECTS})\w{0,20}\(\s{0,40}(?:[^\s(),][^\n(),]{0,200}(?:\([^\n()]{0,100}\))?,\s{0,40}){${place}}${ARGUMENT}`,
    (value) => looksRandom(value) || (looksChosen(value) && isUnlikeName(value) && !/[:/]/.test(value)),
    "i",
  ),
);

const ROWS = [...POSITIONS, ...COMMANDS, ...CONNECTIONS];
export const POSITION_CUES = ROWS.flatMap(({ cues }) => cues);

/** `found` are the cues that the text holds. */
export function secretsByPosition(text: string, found: ReadonlySet<string>): Secret[] {
  const cued = found.size === 0 ? [] : ROWS.filter(({ cues }) => cues.some((cue) => found.has(cue)));
  return matchSecrets(text, cued, false);
}
