/**
 * The hook of agents that cannot post to a server: `node relay.cjs URL TOKEN_FILE`. It posts standard input and prints
 * the answer. Whatever goes wrong, it prints nothing and exits with 0, so that the agent goes on.
 *
 * It runs twice for each call, so it speaks HTTP/1.0 on a bare socket: loading `node:http` would take too long.
 */
import { readFileSync, writeSync } from "node:fs";
import { connect } from "node:net";

/** The longest that a frozen server can hold up the agent. */
const PATIENCE_MS = 1000;

const giveUp = (): never => process.exit(0);
process.on("uncaughtException", giveUp);

const { hostname, host, port, pathname } = new URL(process.argv[2]!);
const body = readFileSync(0);
const head = [
  `POST ${pathname} HTTP/1.0`,
  `Host: ${host}`,
  `Authorization: Bearer ${readFileSync(process.argv[3]!, "utf8").trim()}`,
  `Content-Length: ${body.length}`,
];
let response = "";
connect(Number(port || 80), hostname)
  .setEncoding("utf8")
  .on("data", (chunk) => {
    response += chunk;
  })
  .on("end", () => {
    const answer = response.slice(response.indexOf("\r\n\r\n") + 4);
    // Some agents block a call on an answer that is not JSON, which another program on this port could give.
    if (/^HTTP\/1\.\d 200 /.test(response) && JSON.parse(answer)) writeSync(1, answer);
    process.exit(0);
  })
  .write(Buffer.concat([Buffer.from(`${head.join("\r\n")}\r\n\r\n`), body]));
setTimeout(giveUp, PATIENCE_MS);
