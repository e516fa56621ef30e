// The examples in docs/bridge.md, taken from the page itself.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { Home, MANIFEST, ROOT } from "../support/home.ts";
import { serveOAuth } from "./auth_mock.ts";
import { agbWith, login } from "./auth_support.ts";
import { connect } from "./support/bridge.ts";

const PAGE = Deno.readTextFileSync(join(ROOT, "docs/bridge.md")).replaceAll("\r\n", "\n");
const examples = (language) =>
  [...PAGE.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);
const [LEAST, FULLER, ROUTED] = examples("json");

Deno.test("the manual's least config and its skill give the tools that it names", async () => {
  using home = new Home({ [MANIFEST]: LEAST, ".config/agentbridge/skills/bisect/SKILL.md": examples("md")[0] });
  await using client = await connect(home, []);
  const table = PAGE.slice(PAGE.indexOf("## Tools"), PAGE.indexOf("## Skills"));
  const named = [...table.matchAll(/^\| `(\w+)` +\|(.*?)\|/gm)].map((
    [, name, keys],
  ) => [name, keys.match(/\w+/g) ?? []]);
  const listed = (await client.tools()).map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)]);
  assertEquals(listed, [...named, ["activate_skill__bisect", []]]);
  assertEquals((await client.fields("activate_skill__bisect")).description, "Find the commit that broke a test.");
});

Deno.test("the manual's commands give its fuller config credentials, and take them away", async () => {
  await using wiki = serveOAuth();
  using home = new Home({ [MANIFEST]: FULLER.replace("https://wiki.example.com/mcp", wiki.url) });
  await using client = await connect(home, []);
  async function authorizedAfter(commands) {
    for (const line of commands.trim().split("\n")) {
      const args = line.split("agb ")[1].split(" ");
      const { code, text } = args.includes("--no-open")
        ? await login(home, args[2])
        : await agbWith(home, args, { input: "tracker-key\n" });
      assertEquals(code, 0, `${line}\n${text}`);
    }
    // The status starts no server, so no example address is contacted.
    const { manifest_status, mcp_servers: { wiki, tracker } } = await client.fields("agent_config_status");
    assertEquals(manifest_status, "loaded");
    return [wiki.auth.authorized, tracker.auth.authorized];
  }
  const [, give, take] = examples("sh");
  assertEquals(await authorizedAfter(give), [true, true]);
  assertEquals(await authorizedAfter(take), [false, false]);
});

Deno.test("the manual's routed server is installed as it says", async () => {
  using home = new Home({ [MANIFEST]: ROUTED });
  await home.sync();
  assert(PAGE.includes("`agb serve --server legacy`"));
  for (const target of ["cx", "pi"]) {
    assertStringIncludes(home.servers(target).legacy.args.join(" "), "serve --server legacy");
  }
});
