// Usage: client_expiry.ts AGB_SCRIPT OIDC_MODULES. Eight bridges share one login and call whenever its token expires.

import { assert, assertEquals } from "@std/assert";
import { fromFileUrl } from "@std/path";
import { serveMcp } from "../bridge/auth_mock.ts";
import { agentFor, homeWith, login, oauth, statusOf } from "../bridge/auth_support.ts";

const [script, modules] = Deno.args;
const [BRIDGES, ROUNDS, LIFETIME_SECONDS] = [8, 3, 4];

const args = [fromFileUrl(import.meta.resolve("./client_oidc.mjs")), modules, String(LIFETIME_SECONDS)];
await using provider = new Deno.Command("node", { args, stdout: "null", stderr: "piped" }).spawn();
let printed = "";
for await (const text of provider.stderr.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
  if (/^issuer .*\n/m.test(printed += text)) break;
}
const issuer = /^issuer (.*)/m.exec(printed)?.[1];
assert(issuer, printed);
const ask = async (path, headers) => (await fetch(issuer + path, { headers })).json();

await using mcp = serveMcp(async ({ headers }, { pathname }) => {
  if (pathname !== "/mcp") return Response.json({ resource: mcp.url, authorization_servers: [issuer] });
  if (!await ask("/is-valid", { authorization: headers.get("authorization") ?? "" })) {
    return new Response(null, { status: 401 });
  }
});

/** Follows redirects with cookies. */
async function browse(url) {
  const cookies = [];
  while (url) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
    cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
    assert(response.status < 400, await response.text());
    url = response.headers.has("location") && new URL(response.headers.get("location"), url);
  }
}

using home = homeWith({ s: oauth(mcp.url, { scopes: ["tools"] }) });
await login(home, "s", browse);
await using stack = new AsyncDisposableStack();
const agents = await Promise.all(
  Array.from({ length: BRIDGES }, async () => stack.use(await agentFor(home, ["--server", "s"], { script }))),
);

for (let round = 0; round < ROUNDS; round++) {
  const before = await ask("/counts");
  const expiry = Date.parse((await statusOf(home, "s")).expires_at);
  await new Promise((resolve) => setTimeout(resolve, expiry - Date.now()));
  assertEquals(await Promise.all(agents.map((agent) => agent.call("whoami"))), agents.map(() => "ok"));
  assertEquals(await ask("/counts"), { refreshes: before.refreshes + 1, refusals: 0, revokedGrants: 0 });
}
assertEquals((await statusOf(home, "s")).authorized, true);
assertEquals((await home.ok("mcp", "auth", "s", "--logout")).err, "");
assertEquals((await ask("/counts")).revokedGrants, 1);
