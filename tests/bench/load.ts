// What the benchmarks of a running server share.
import { readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { run } from "../support/run.ts";
import { serve } from "../support/server.ts";

/** Ordinary work, of about 500 bytes a step. */
export const STEPS = run("(read, search, read, edit, test fail, edit, test ok, build) ×250");
export const line = (n, more = {}) => ({ type: "tool", ...STEPS[n % STEPS.length], ...more });

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** CPU milliseconds of a process and all its children, from Linux's ticks of 10 ms. */
export function cpuOf(pid) {
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return [...ticks.map((each) => 10 * Number(each)), ...children.map(cpuOf)].reduce((a, b) => a + b);
}

/**
 * Posts over plain kept-alive sockets. `fetch` costs more than the server does and `node:http` a third as much, and
 * on a small machine the client's time is taken from the server.
 */
export function poster(port, token) {
  const idle = [];
  const headers = `HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json`;
  function open() {
    const connection = { socket: connect({ port, host: "127.0.0.1", noDelay: true }).setEncoding("latin1") };
    let reply = "";
    connection.socket.on("error", (error) => connection.reject(error));
    connection.socket.on("close", () => connection.reject(new Error("The server hung up")));
    connection.socket.on("data", (text) => {
      reply += text;
      const [head, status, length] = /^\S+ (\d+).*?content-length: (\d+).*?\r\n\r\n/is.exec(reply) ?? [];
      if (!head || reply.length < head.length + Number(length)) return;
      if (status === "200") connection.resolve();
      else connection.reject(new Error(reply));
      reply = "";
      idle.push(connection);
    });
    return connection;
  }
  return (path, value, key?) =>
    new Promise((resolve, reject) => {
      const body = JSON.stringify(value);
      const { socket } = Object.assign(idle.pop() ?? open(), { resolve, reject });
      const keyed = key ? `\r\nIdempotency-Key: ${key}` : "";
      socket.write(`POST ${path} ${headers}${keyed}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    });
}

export async function withServer(args, work, options = {}) {
  const server = await serve(args, options);
  const metric = async (name) => {
    const text = await (await server.fetch("/metrics")).text();
    return [...text.matchAll(new RegExp(`^${name}\\S* (.*)`, "gm"))].reduce((sum, match) => sum + Number(match[1]), 0);
  };
  try {
    return await work({ ...server, metric, send: poster(server.port, server.token) });
  } finally {
    await server.stop();
    rmSync(server.home, { recursive: true });
  }
}
