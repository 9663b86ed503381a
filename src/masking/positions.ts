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

function at(kind: string, pattern: string, accept: (value: string) => boolean = () => true, flags = ""): SecretPattern {
  return {
    kind,
    pattern: new RegExp(pattern, `dg${flags}`),
    accept: (value) => !isPlaceholder(value) && accept(value),
  };
}

const USER = raw`["']?[^\s:%"']{0,100}`;
const WORD = raw`[^\s"'\x60]{1,400}`;
const ARGUMENT = raw`["']([^\s"']{8,100})["'](?=\s{0,40}[,)])`;
/** An argument that could name an account: any quoted name, or a variable that is called so. */
const ACCOUNT = raw`["']\w[\w.@\\-]{1,60}["']|(?:user|login|email|account)(?:_?(?:name|id))?`;
/** A regular expression or a format, which mixes letters, digits and signs as a password does. */
const PATTERN = /\w-\w\]|\\[dwsbxn.]|\.[*+]|^\^|%[\d.]*[sdvY]\b|:\/\/|@[a-z\d-]+\.[a-z]/;

/** Programs that take a password on their command line, with what stands before it there. */
const PROGRAMS: [programs: string, before: string][] = [
  [raw`(?:mysql|mariadb)[\w-]{0,8}|7z[az]?|(?:un)?rar`, "-p"],
  ["sshpass(?= -p)", "-p ?"],
  [raw`(?:docker|podman|helm|az|oc|cf) (?:registry )?login|mongo\w{0,7}`, "-p ?"],
  ["sqlcmd|bcp|isql|ipmitool|(?:un)?zip|mosquitto_[ps]ub", "-P ?"],
  ["redis-cli|valkey-cli", "-a "],
  [raw`ldap[a-z]{3,6}|security add-\w{7,8}-password`, "-w ?"],
  ["curl|https?|xh", `(?:-[ua] ?|--(?:proxy-)?user[ =])${USER}:`],
  ["smbclient|rpcclient", `-U ?${USER}%`],
  ["htpasswd", raw`-\w{0,4}b\w{0,4} \S{1,200} \S{1,100} `],
  ["(?<!-)net", raw`user \S{1,100} (?!/)`],
  ["sqlplus", raw`\w{1,60}/`],
  ["mc", raw`alias set (?:\S{1,200} ){3}`],
  ["rabbitmqctl", raw`(?:add_user|change_password) \S{1,100} `],
];
const ANY_PROGRAM = new RegExp(raw`\b(?:${PROGRAMS.map(([programs]) => programs).join("|")})(?:\.exe)? `);
const COMMANDS = PROGRAMS.map(([programs, before]) =>
  at("password", raw`\b(?:${programs})(?:\.exe)? (?:[^\n|;&]{0,300}?\s)??${before}${VALUE}`),
);

const POSITIONS: SecretPattern[] = [
  at(
    "password in a URL",
    raw`://[^\s:/"'[]{0,200}:(?!\d{1,5}[/?])([^\s"'\x60]{1,200}?)@(?=[\w[][^\s@/"'\x60]{0,200}(?![^\s/"'\x60]))`,
  ),
  at(
    "password in a URL",
    raw`:(?:\w{1,40}/)?([^\s:/"'@]{6,200})@(?:tcp\(|[A-Za-z][\w.-]{0,100}[:/](?![\da-f]{12}))`,
    unlikeWord,
  ),
  at("token in a URL", raw`://[\w.-]{1,100}/v\d/([\w-]{20,200})(?![\w/-])`, generated),
  at("token in a URL", raw`://([\w-]{16,200}):?@`, generated),
  at("token in a URL", raw`[?&](?:key|sig|signature|x-amz-signature|code)=([\w%+/=.~-]{16,2000})`, undefined, "i"),
  at("token in a URL", raw`(?:hooks?/|/bot\d{6,12}:)(?:[\w-]{1,20}/){0,3}([\w-]{20,200})`, looksRandom),
  at(
    "authorization header",
    raw`authorization\W{1,8}(?:basic|bearer|token|bot|apikey) ([\w+/=.~:-]{8,8000})`,
    undefined,
    "i",
  ),
  at("cookie", raw`\bcookie ?["']?: {0,2}["']?([\w.-]{1,80}=(?!\.)[^\n"'\x60\\]{6,8000})`, undefined, "i"),
  // An account's name and then its password: `"root", "…"`, `admin / …`, `IDENTIFIED BY …`.
  at(
    "password",
    raw`(?:\b(?<!\/)(?:root|admin|sa|postgres)(?:["'], ?["']| ?[/:] ?)|\bidentified by "?)([^\s"'\x60;,)]{8,100})`,
    (value) => looksChosen(value) && isUnlikeName(value),
    "i",
  ),
  // A later argument of any call, if it meets a password policy.
  at("password", raw`, ?${ARGUMENT}`, (value) => looksStrong(value) && !isExpression(value) && !PATTERN.test(value)),
  // Whatever the call or the program, a password comes straight after the name of its account.
  at(
    "password",
    raw`,(?<=\w\((?:[^\n()[{]{0,200}[\s,._$])?\w{0,20}?(?:${ACCOUNT}),) ?["']([^\s"']{6,100})["'] ?[,)]`,
    likeWeakPassword,
    "i",
  ),
  at(
    "password",
    raw`\s(?:-[uUl] ?|--(?:user(?:name)?|login)[ =])\w\S{0,60} (?:[^\n|;&]{0,100}?\s)??-[pPw] ?${VALUE}`,
    likeWeakPassword,
  ),
  at(
    "password",
    raw`(?: root| admin|\w@[\w-]{1,60}\.[a-z.]{2,20}) ["']?([^\s"']{8,100})["']?(?= *(?:$|[\n;&|>-]))`,
    likeWeakPassword,
  ),
  // A line of .pgpass.
  at("password", raw`:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):[A-Za-z_][\w.@-]{0,62}:(${WORD})(?= *(?:["'\n]|$))`),
  // A login of .netrc, and a user of SQL.
  at("password", raw`\blogin \S{1,100}\s{1,10}password (${WORD})`),
  at(
    "password",
    raw`\b(?:identified (?:with \w{1,40} )?by|password) N?'([^\n']{1,200})'`,
    (value) => !/^\W* /.test(value),
    "i",
  ),
  at("password", raw`\b(?:echo|printf) (?:-n )?${VALUE} ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S)`),
  at("password", raw`\becho ["']?\w{1,40}:(${WORD})["']? ?\| ?(?:sudo )?(?:chpasswd|base64)`),
  // Help text follows a flag with a capitalised word.
  at(
    "password",
    raw`(?:\s--[a-z-]{0,30}pass(?:word|phrase)|\brequirepass) (?!-)${VALUE}`,
    (value) => !/^(?:[A-Z_]+|[A-Z][a-z]+|[a-z]{1,4})$/.test(value),
  ),
  at("password", raw`\s(?:-[pPwakN] |/[pP][ :])${VALUE}`, (value) => looksRandom(value) || likePassword(value)),
  at(
    "password",
    raw`\b(?:user(?:name)?|(?:log|sign) ?in (?:with|as))[ :=]{1,3}\S{1,60} (?:and |/ )?${VALUE}`,
    likePassword,
    "i",
  ),
];

/** A call that opens a connection takes the password after the address or the account's name. */
const CONNECTS = raw`(?:connect|datasource|mysqli|pdo|ftp|smtp|imap|logon|sign_?in|bind_s)\w{0,20}\(`;
const ANY_CONNECTION = new RegExp(CONNECTS, "i");
const CONNECTIONS = [1, 2, 3].map((place) =>
  at(
    "password",
    raw`${CONNECTS}\s{0,40}(?:[^\s(),][^\n(),]{0,200}(?:\([^\n()]{0,100}\))?,\s{0,40}){${place}}${ARGUMENT}`,
    (value) => looksRandom(value) || (looksChosen(value) && isUnlikeName(value) && !/[:/]/.test(value)),
    "i",
  ),
);

export function secretsByPosition(text: string): Secret[] {
  const patterns = POSITIONS.concat(
    ANY_PROGRAM.test(text) ? COMMANDS : [],
    ANY_CONNECTION.test(text) ? CONNECTIONS : [],
  );
  return matchSecrets(text, patterns, false);
}
