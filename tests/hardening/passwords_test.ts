import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sharingHome } from "../support/shared.ts";

const PASSWORDS = [
  "DB password: Sunshine2024",
  "- **Password:** sunshine",
  "**Password**: `Sunshine`",
  "Password for the staging box: Sunshine2024 (ask first)",
  "Password (staging): Sunshine!",
  "The admin password is Sunshine2024.",
  "The password is Sunshine.",
  'The wifi password is "sunshine".',
  "Passphrase: sunshine horse battery staple",
  'passphrase = "sunshine horse battery staple"',
  "export PGPASSWORD=sunshine",
  "Run `PGPASSWORD=sunshine psql` first.",
  "DB_PASS=Sunshine_2024",
  '{ "dbPassword": "Sun$hine" }',
  "password: Sunshine.2024",
  "password: $unshine2024",
  "password: !Sunshine2024",
  "password: 20240607",
  "password: Password2024!",
  "mysql --password=sunshine -u app",
  "tool login --password Sunshine2024",
  "Server=db;Uid=app;Pwd=Sunshine2024;",
  "postgres://app:sunshine@db.internal/app",
  "| staging | password: Sunshine2024 |",
  "Password:\u00a0Sunshine2024",
  "Server=db;Uid=app;Password=sunshine;",
  "Password: sunshine for the staging box",
  'passphrase: "in the sunshine"',
  "Password: Sonnenblüte",
];

const HARMLESS = `
password: <your password>
password: YOUR_PASSWORD
PASSWORD=your-password-here
password: "********"
password: changeme
password: $DB_PASSWORD
password: "\${DB_PASSWORD}"
password: \${{ secrets.DB_PASSWORD }}
password: %DB_PASSWORD%
password: process.env.DB_PASSWORD,
password = os.environ["DB_PASSWORD"]
password = getpass()
password = answer
connect(user=user, password=password)
connect(password=hashed)
login({ password: hashedPassword })
function login(password: string): void
password: Optional[str] = None
if (password == other1) return;
Password: ask Alice for it
Password: see the vault
password: required
password: "Choose a password"
Password: 12 characters or more
Password: minimum 8 characters
Password: 1Password, under "staging"
The password is stored in the vault. A password is required. The password is base64-encoded.
The password is SHA256 hashed.
Never log a password: it would reach the aggregator.
passphrase: ~/.ssh/passphrase.txt
Pass --password followed by the value, or --password-stdin.
postgres://user:password@localhost/db and https://user:\${TOKEN}@host
Run pwd: /home/me
`;

Deno.test("a labelled password in an agent's instructions is held, and never shown", async () => {
  using home = await sharingHome();
  const missed = [];
  for (const line of PASSWORDS) {
    home.write(".claude/CLAUDE.md", `Be kind.\n${line}\n`);
    const { status, out } = await home.run("plan");
    if (status["cc AGENTS.md"] !== "held") missed.push(line);
    assert(!/unshine/i.test(out), out);
  }
  assertEquals(missed, []);
});

Deno.test("a held password stays with its agent until it is allowed, and a new one is held again", async () => {
  using home = await sharingHome();
  const own = [".claude/CLAUDE.md", ".gemini/config/skills/x/SKILL.md"];
  for (const path of own) home.edit(path, (text) => `${text}Enjoy the sunshine.\nDB password: Sunshine2024\n`);
  const { changes } = await home.sync();
  const holders = Object.entries(home.agentFiles()).filter(([, [text]]) => text.includes("Sunshine2024"));
  assertEquals(holders.map(([path]) => path).sort(), own);
  assertStringIncludes(
    changes.find(({ kind, status }) => kind === "instructions" && status === "held").reason,
    "line 3",
  );
  assert(!(await home.agb("plan", "--diff")).text.includes("Sunshine2024"));

  await home.ok("import", "AGENTS.md", "x", "--allow-literal");
  await home.sync();
  assertStringIncludes(home.read(".codex/AGENTS.md"), "Sunshine2024");
  home.edit(own[0], (text) => `${text}More.\n`);
  assertEquals((await home.sync()).status["cc AGENTS.md"], "pull");
  home.edit(own[0], (text) => `${text}Mail password: sunshine\n`);
  assertEquals((await home.sync()).status["cc AGENTS.md"], "held");
});

Deno.test("placeholders, variables, code and prose about passwords are shared", async () => {
  using home = await sharingHome();
  const held = [];
  for (const line of HARMLESS.trim().split("\n")) {
    home.write(".claude/CLAUDE.md", `Be kind.\n${line}\n`);
    if ((await home.run("plan")).status["cc AGENTS.md"] !== "pull") held.push(line);
  }
  assertEquals(held, []);
});
