import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker, maskText } from "../../src/masking/masker.ts";
import { findSecrets, maskSecrets } from "../../src/masking/secrets.ts";

/** Made up here, so that no scanner takes this file for a leak. */
const fake = (length: number) => "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8".repeat(9).slice(0, length);

test.each([
  ["Anthropic key", `sk-ant-api03-${fake(90)}`],
  ["API key", `sk-proj-${fake(120)}`],
  ["GitHub token", `ghp_${fake(36)}`],
  ["GitHub token", `github_pat_${fake(82)}`],
  ["GitLab token", `glpat-${fake(20)}`],
  ["AWS access key", `AKIA${fake(16).toUpperCase()}`],
  ["Google key", `AIza${fake(35)}`],
  ["Slack token", `xoxb-1234-5678-${fake(24)}`],
  ["Stripe key", `sk_live_${fake(24)}`],
  ["Hugging Face token", `hf_${fake(34)}`],
  ["package registry token", `npm_${fake(36)}`],
  ["JSON web token", `eyJ${fake(20)}.eyJ${fake(40)}.${fake(43)}`],
])("knows a %s by its format", (kind, token) => {
  for (const before of ["", "use ", "KEY=", "\u001b[32m", "line\\n"]) {
    const start = before.length;
    expect(findSecrets(`${before}${token} now`)).toEqual([{ kind, start, end: start + token.length, certain: true }]);
  }
});

test.each([
  "export DB_PASSWORD=§",
  "DB_PASS='§' npm start",
  "  password: §",
  'const apiKey = "§";',
  'api_key: str = "§"',
  '{"client_secret": "§", "id": 1}',
  '{\\"access_token\\":\\"§\\"}',
  "env['AUTH_TOKEN'] = '§'",
  "AWS_SECRET_ACCESS_KEY = §",
  "MAPS_KEY=§",
  "//registry.example/:_authToken=§",
  "postgres://app:§@db:5432/main",
  "redis://:§@cache",
  "GET /v1?token=none&password=§",
  "curl -H 'Authorization: Bearer §' example.test",
  "X-Api-Key: §",
  "Cookie: session=§; theme=dark",
  "curl -s -u admin:§ example.test",
  "deploy --token § --verbose",
  "deploy --password=§",
  "mysql -u root -p§ shop",
  "sshpass -p § ssh box",
  "CREATE USER app WITH PASSWORD '§';",
  "<password>§</password>",
  "machine example.test login me password §",
  "the password is §",
  'password: "§',
  "- name: DB_PASSWORD\n  value: §",
  "os.getenv('API_KEY', '§')",
  "define('DB_PASSWORD', '§');",
  "echo § | docker login -u me --password-stdin",
  "echo '§' | sudo -S ls",
  "GET /blob?sig=§0123456789",
  "sent Bearer §0123456789",
  "mariadb -p§",
  "docker login -p §",
  "mongosh -p §",
  "redis-cli -a §",
  "CREATE USER app IDENTIFIED BY '§';",
])("masks the secret in %s", (template) => {
  const masked = maskSecrets(template.replace("§", "hunter2Xq9z"));
  expect(masked).not.toMatch(/hunter|Xq9z/);
  expect(masked.startsWith(template.slice(0, 5))).toBe(true);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  ["POSTGRES_PASSWORD=swordfish", "swordfish"],
  ["password: swordfish", "swordfish"],
  ['password = "correct horse battery"', "battery"],
  ["amqp://me:p@ss@broker/", "ss@"],
])("masks plain words too: %s", (text, secret) => {
  expect(maskSecrets(text)).not.toContain(secret);
});

test("masks a private key, whole, numbered or cut at either end", () => {
  const body = `${fake(64)}\n${fake(64)}\n${fake(20)}==\n`;
  const [begin, end] = ["BEGIN", "END"].map((edge) => `-----${edge} RSA PRIVATE KEY-----\n`);
  const whole = begin + body + end;
  for (const text of [whole, JSON.stringify(whole), whole.replace(/^/gm, "  7\t"), begin + body, body + end]) {
    expect(maskSecrets(text)).not.toContain(fake(8));
  }
  expect(maskSecrets(`${whole}next`)).toMatch(/next$/);
});

test.each([
  "max_tokens=4096, input_tokens: 18234567",
  "password: string;",
  "password = form.password",
  "connect(user=user, password=password)",
  "const token = await getToken2(request);",
  "if password == other:",
  "API_KEY=$OPENAI_API_KEY",
  'token = "identifier"',
  "SyntaxError: Unexpected token: punctuation",
  "--- PASS: TestLogin2 (0.00s)",
  "PWD=/srv/app",
  'fields = ("password", "email")',
  "os.getenv('API_KEY', '')",
  'echo "$TOKEN" | docker login --password-stdin',
  "sort_key=column12",
  "  --token TOKEN   The token to use",
  "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
  "pip install sk-learn-extra-utilities-for-tests",
  "http://localhost:8080/users/@me",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return;',
  "src/home/index.ts https://example.test/home/page",
])("leaves alone: %s", (text) => {
  expect(maskText(text)).toBe(text);
});

test.each([
  ["cd /home/ada/app && ls /Users/ada.l/x.", "cd ~/app && ls ~/x."],
  ["C:\\Users\\Ada L\\app", "~\\app"],
  ['"C:\\\\Users\\\\ada\\\\app"', '"~\\\\app"'],
  ["/mnt/c/Users/zoë/app file:///home/ada/a", "~/app file://~/a"],
  ["/root/.claude/projects/-Users-ada-lovelace-app/1.jsonl", "~/.claude/projects/~-app/1.jsonl"],
  ["ls -Users-ada-lovelace", "ls ~"],
  ["/Users/ada.lovelace/my/app is -Users-ada-lovelace-my-app", "~/my/app is ~-my-app"],
  ["/tmp/claude-501/-home-ada-shop-api/tasks", "/tmp/claude-501/~-api/tasks"],
  ["C--Users-ada-lovelace-app", "~-app"],
  ["open?file=%2FUsers%2Fada%2Fapp", "open?file=~%2Fapp"],
  ['"\\/home\\/ada\\/app"', '"~\\/app"'],
  ["/Volumes/Backup/Users/ada/app", "/Volumes/Backup~/app"],
])("shortens the home folder in %s", (text, masked) => {
  expect(maskText(text)).toBe(masked);
});

test("masks deep in a tool's input, by content and by name", () => {
  const input = {
    argv: ["login", "--password", "swordfish", "--user", "app"],
    env: [{ name: "API_TOKEN", value: "swordfish" }],
    headers: { Authorization: "Basic swordfish" },
    "/home/ada/a.txt": { password: 123456, max_tokens: 100, nothing: null },
  };
  const mask = "[masked password or key]";
  expect(new Masker().deep(input)).toEqual({
    argv: ["login", "--password", mask, "--user", "app"],
    env: [{ name: "API_TOKEN", value: mask }],
    headers: { Authorization: mask },
    "~/a.txt": { password: mask, max_tokens: 100, nothing: null },
  });
});

test("masks the values in a list or a map of secrets", () => {
  const input = {
    passwords: ["swordfish"],
    secrets: { shop: "hunter2Xq9z" },
    credentials: { user: "ada", pass: "tuna" },
  };
  const mask = "[masked password or key]";
  expect(new Masker().deep(input)).toEqual({
    passwords: [mask],
    secrets: { shop: mask },
    credentials: { user: "ada", pass: mask },
  });
});

test("a secret found once is masked where it stands alone, and counted", () => {
  const masker = new Masker();
  masker.text("export PGPASSWORD=hunter2Xq9z");
  expect(masker.text("echo gave hunter2Xq9z.")).toBe("echo gave [masked password or key].");
  expect([...masker.counts]).toEqual([["password or key", 2]]);
  masker.text("secret: wJal/K7MD.Rf1c==");
  expect(masker.text("(wJal/K7MD.Rf1c==) a/hunter2Xq9z/b")).not.toMatch(/wJal|hunter/);
});

const PIECES = [
  "password",
  "token",
  "=",
  ": ",
  '"',
  "'",
  "\\",
  " ",
  "\n",
  "://",
  "@",
  "sk-",
  "eyJ",
  ".",
  "curl ",
  fake(24),
  ...[
    "key ",
    "secrets:\n",
    "  ",
    "|",
    "…",
    "/home/",
    "-Users-",
    "-----BEGIN PRIVATE KEY-----",
    "kind: Secret\ndata:\n",
  ],
];

test("findings are in order, apart and inside the text", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const edges = [0, ...findSecrets(text).flatMap(({ start, end }) => [start, end]), text.length];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 500 },
  );
});

// In linear time each text takes under a second. In quadratic time one alone would outlast the test.
test("gets through long repeats of what starts a secret", () => {
  const unit = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(unit, unit, (opening, repeated) => {
      const text = `${opening}${repeated.repeat(300_000 / repeated.length)}\n\nghp_${fake(36)}`;
      expect(new Masker().clipped(text).includes("ghp_")).toBe(false);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("gets through many secrets that begin alike, and remembers them", () => {
  const masker = new Masker();
  const secrets = Array.from({ length: 20_000 }, (_, at) => `hunter${at}x`);
  masker.learn(secrets.map((password) => ({ password })));
  expect(masker.text(`${secrets.join(" ")} ${"hunter1 ".repeat(50_000)}`)).not.toMatch(/\dx/);
});

test("no start of a known secret is left where a text was clipped", () => {
  for (const secret of [fake(40), "correct horse battery staple", "Tr0ub4dor&3", "芝麻开门abc12345秘密"]) {
    const masker = new Masker();
    masker.learn({ password: secret });
    for (let length = 4; length <= secret.length; length++) {
      const cut = secret.slice(0, length).trimEnd();
      for (const text of [`run ${cut}`, `\`run ${cut}…\` failed`, `- run ${cut} (3 times)`, `run ${cut} → Error`]) {
        expect(masker.clipped(text)).not.toContain(secret.slice(0, 4));
      }
    }
  }
});

test("a clipped text without spaces loses only what could be half a secret", () => {
  expect(new Masker().clipped("请修复登录页面的错误，然后运行测…")).toBe("请修复登录页面的错误，然后运行测…");
  expect(new Masker().clipped("次の画面を見てa1B2c3…")).toBe("次の画面を見て…");
});

test("a known secret is masked as a URL and JSON spell it", () => {
  const masker = new Masker();
  masker.learn({ password: 'p@ss"w0rd/x' });
  expect(masker.text('GET /in?p=p%40ss%22w0rd%2Fx {"p":"p@ss\\"w0rd/x"}')).not.toContain("w0rd");
});

test.each([
  ["gh auth token", fake(30), true],
  ["cat admin_password.txt", "Winter2024!", true],
  ["git rev-parse fix-token", "3f786850e387550fdab836ed7e6dc881de23001b", false],
  ["hostname", "build42box", false],
])("the lone answer to `%s` is remembered if it is a secret", (command, answer, secret) => {
  const masker = new Masker();
  masker.learnStep({ name: "bash", input: { command }, output: `${answer}\n` });
  expect(masker.text(`./go ${answer}`).includes(answer)).toBe(!secret);
});

test("masks what a browser tool types into a password field", () => {
  expect(new Masker().deep({ element: "Password input field", text: "swordfish" }).text).toBe(
    "[masked password or key]",
  );
  expect(new Masker().deep({ element: "Search field", text: "swordfish" }).text).toBe("swordfish");
});
