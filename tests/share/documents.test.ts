import { describe, expect, test } from "vitest";
import { MOST_STEPS } from "../../src/share/items.ts";
import { exported, jsonl, opened } from "./support.ts";

const KEY = `ghp_${"aB3dE5gH7".repeat(4)}`;
const tool = (command, output, ok = true) => ({ type: "tool", name: "bash", input: { command }, output, ok });
const reads = (count, name) => Array.from({ length: count }, (_, at) => tool(`cat ${name}${at}.ts`, `${name} ${at}`));
const failing = (command, output = "Error: connection refused") => Array(10).fill(tool(command, output, false));

describe.each(["html", "md", "jsonl"])("%s", (format) => {
  const leaky = jsonl([
    { type: "session", version: 1, cwd: "/home/ada/shop" },
    { type: "user", text: `Try hunter2Xq9z. ${"Pad. ".repeat(32)}postgres://app:swordfish@db/shop` },
    { type: "assistant", text: `I will use ${KEY}` },
    {
      type: "tool",
      name: "http",
      input: { headers: { "X-Api-Key": "k3yK3yk3yK3y" } },
      output: `${"x".repeat(1990)} ${KEY}`.repeat(3),
    },
    ...failing("PGPASSWORD=hunter2Xq9z psql -f /home/ada/shop/a.sql", `Error: ${KEY} was refused`),
    { type: "note", kind: "error", text: `${"y ".repeat(490)}${KEY}` },
  ]);

  test("masks by default, in titles, findings and clipped text too", async () => {
    const session = await opened(leaky);
    expect(session.incidents).not.toEqual([]);
    for (const incident of [undefined, session.incidents[0]]) {
      const text = await exported(session, { format, incident });
      expect(text).not.toMatch(/ghp_|aB3d|hunter2|\bsword|k3yK|\/home\/ada/);
      expect(text).toContain("psql -f ~/shop/a.sql");
    }
  });

  test("masks what a finding quotes of a field or of a long command", async () => {
    const login = { type: "tool", name: "login", input: { password: "swordfish" }, output: "Error: denied", ok: false };
    const long = [20, 40, 60, 80, 100].map((length) =>
      failing(`psql -c ${"x".repeat(length)} postgres://app:swordfish-and-chips@db/a`),
    );
    for (const steps of [Array(10).fill(login), ...long]) {
      const session = await opened(jsonl(steps));
      expect(session.incidents).not.toEqual([]);
      expect(await exported(session, { format })).not.toMatch(/\bsw/);
    }
  });

  test("keeps everything when asked to", async () => {
    expect(await exported(await opened(leaky), { format, mask: false })).toContain("PGPASSWORD=hunter2Xq9z");
  });

  test("an incident holds the goal and its own steps, and little else", async () => {
    const other = { ...tool("cat elsewhere.ts", "a sub-agent's"), agent: "helper" };
    const loop = failing("make deploy").toSpliced(5, 0, other);
    const session = await opened(jsonl([{ type: "user", text: "Ship it" }, ...reads(30, "before"), ...loop]));
    const text = await exported(session, { format, incident: { ...session.incidents.at(-1), from: 31 } });
    for (const held of ["Ship it", "make deploy", "before29"]) expect(text).toContain(held);
    expect(text).not.toMatch(/before5\.ts|elsewhere/);
  });
});

const MARKUP = '</pre><img src="x">\n````\n# Heading ![a](x.png) `b` @ada\u001b]0;';
const marked = jsonl([
  { type: "user", text: MARKUP },
  { ...tool(MARKUP, MARKUP), name: MARKUP },
  ...failing("echo `<img>`", `Error: ${MARKUP}`),
]);

test("trace text stays text in HTML", async () => {
  const html = await exported(await opened(marked), { format: "html" });
  expect(html).not.toContain("<img");
  expect(html).toContain("&#60;/pre&#62;&#60;img");
});

test("trace text stays text in Markdown", async () => {
  const markdown = await exported(await opened(marked), { format: "md" });
  expect(markdown).not.toContain("\u001b");
  const outsideCode = markdown
    .replace(/^(`{3,})\w+\n[\s\S]*?\n\1`*$/gm, "")
    .replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  expect(outsideCode).not.toMatch(/[<[`@]|^# Heading/m);
});

test("a long session lists the evidence and the latest steps, and says what it left out", async () => {
  const session = await opened(jsonl([...reads(20, "a"), ...failing("make"), ...reads(MOST_STEPS + 100, "b")]));
  const html = await exported(session, { format: "html" });
  expect(html.match(/<details/g)).toHaveLength(MOST_STEPS);
  for (const step of [...session.incidents[0].evidence, session.steps]) expect(html).toContain(`id="step-${step}"`);
  expect(html).toMatch(/Steps \d+–\d+ are left out/);
});
