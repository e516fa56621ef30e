import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { until } from "../support/home.ts";
import { serveMcp, serveOAuth } from "./auth_mock.ts";
import { agbWith, CANARY, homeWith, login, oauth, setSecret, statusOf, STORE, tryLogin } from "./auth_support.ts";

const listen = (port) => Deno.listen({ hostname: "127.0.0.1", port });

/** Where the authorization server sends the browser. */
async function answerTo(url) {
  const response = await fetch(url, { redirect: "manual" });
  await response.body?.cancel();
  return new URL(response.headers.get("location"));
}

Deno.test("a login is made, shown without its tokens, and revoked", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url, { scopes: ["tools.read"] }) });
  assertStringIncludes((await home.ok("mcp", "auth", "docs", "--status")).out, "unauthorized");
  const { text } = await login(home, "docs");
  const [{ scope, resource, code_challenge_method }] = mock.asked;
  assertEquals([scope, resource, code_challenge_method], ["tools.read", mock.url, "S256"]);
  const { out, authorized, expires_at } = await statusOf(home, "docs");
  assert(authorized && Math.abs(Date.parse(expires_at) - Date.now() - 3600_000) < 60_000, out);

  const { access, refresh } = home.json(STORE).logins[0].tokens;
  const logout = await home.ok("mcp", "auth", "docs", "--logout");
  assertEquals([mock.revoked, home.json(STORE).logins], [[refresh, access], []]);
  assert(!(text + out + logout.text).includes(CANARY));
});

Deno.test("a logout that cannot revoke still forgets, and says so", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  await login(home, "docs");
  mock.isDown = true;
  assertStringIncludes((await home.ok("mcp", "auth", "docs", "--logout")).err, "not revoked");
  assertEquals(home.json(STORE).logins, []);
});

Deno.test("a dry run neither logs in nor out", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  await login(home, "docs");
  home.vars.AGB_DRY_RUN = "1";
  await home.writesNothing(0, "mcp", "auth", "docs");
  await home.writesNothing(0, "mcp", "auth", "docs", "--logout");
  assertEquals([mock.asked.length, mock.revoked], [1, []]);
});

Deno.test("the final address can be pasted, and an answer with another state is turned away", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  const { text } = await login(home, "docs", async (url, paste) => {
    const answer = await answerTo(url);
    const stray = `${answer.origin}/callback?code=other&state=<b>other`;
    const page = await fetch(stray);
    assertEquals([page.status, (await page.text()).includes("<b>")], [400, false]);
    paste(stray);
    paste(` ${answer}\r`);
  });
  assertStringIncludes(text, "does not belong to this login");
  assertEquals((await statusOf(home, "docs")).authorized, true);
});

Deno.test("the browser is given the address as one argument", { ignore: Deno.build.os === "windows" }, async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  home.write("browser", '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  Deno.chmodSync(home.path("browser"), 0o755);
  home.vars.BROWSER = home.path("browser");
  const command = agbWith(home, ["mcp", "auth", "docs"]);
  await until(() => home.exists("opened") && home.read("opened"), "the browser");
  assertStringIncludes(await (await fetch(home.read("opened"))).text(), "close this tab");
  assertEquals((await command).code, 0);
});

Deno.test("a refused or failed login leaves the last one in place", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  await login(home, "docs");
  const before = home.read(STORE);
  const deny = async (url, paste) => paste(`${await answerTo(url)}`.replace(/code=[^&]+/, "error=access_denied"));
  const failures = [
    [{}, deny, "access_denied"],
    [{ isDown: true }, undefined, "server_error"],
    [{ metadata: { authorization_endpoint: "file:///login" } }, undefined, "not at an http or https address"],
    [{ resource: { resource: `${mock.origin}/other` } }, undefined, "another server"],
  ];
  for (const [settings, browse, reason] of failures) {
    Object.assign(mock, settings);
    const { code, text } = await tryLogin(home, "docs", browse);
    assert(code === 2 && text.includes(reason) && !text.includes(CANARY), text);
    assertEquals(home.read(STORE), before);
  }
});

Deno.test("a registration is used again, and replaced when its port is taken", async () => {
  await using mock = serveOAuth();
  using home = homeWith({ docs: oauth(mock.url) });
  await login(home, "docs");
  await login(home, "docs");
  assertEquals(Object.keys(mock.clients).length, 1);
  using _other = listen(Number(new URL(mock.asked[0].redirect_uri).port));
  await login(home, "docs");
  assertEquals(Object.keys(mock.clients).length, 2);
});

Deno.test("a client that was registered beforehand uses its port and its stored secret", async () => {
  const taken = listen(0);
  const callbackPort = taken.addr.port;
  const clients = { mine: { secret: CANARY, redirect_uris: [`http://127.0.0.1:${callbackPort}/callback`] } };
  await using mock = serveOAuth({ clients, metadata: { registration_endpoint: undefined } });
  const auth = { clientId: "mine", clientSecret: { secret: "client" }, callbackPort };
  using home = homeWith({ docs: oauth(mock.url, auth), bare: oauth(mock.url) });
  assertStringIncludes((await tryLogin(home, "bare")).text, "set auth.clientId");
  assertStringIncludes((await tryLogin(home, "docs")).text, "Run: agb mcp secret set docs client\n");
  await setSecret(home, "docs", "client", CANARY);
  assertStringIncludes((await tryLogin(home, "docs")).text, "Free that port");
  taken.close();
  await login(home, "docs");
  await home.ok("mcp", "auth", "docs", "--logout");
  assertEquals(mock.revoked.length, 2);
});

Deno.test("a login at an OpenID provider is revoked too", async () => {
  await using mock = serveOAuth({ isOpenId: true });
  using home = homeWith({ docs: oauth(mock.url) });
  await login(home, "docs");
  await home.ok("mcp", "auth", "docs", "--logout");
  assertEquals(mock.revoked.length, 2);
});

Deno.test("a server's declared headers go with a login's requests to its own origin, and nowhere else", async () => {
  await using own = serveOAuth({ tenant: "blue" });
  const headers = { "X-Tenant": "blue" };
  const seen = [];
  await using elsewhere = serveMcp((
    request,
  ) => (seen.push(request.headers.get("x-tenant")), new Response(null, { status: 404 })));
  using home = homeWith({ docs: { ...oauth(own.url), headers } });
  await login(home, "docs", (url) => fetch(url, { headers }).then((response) => response.text()));
  assertEquals((await home.run("mcp", "auth", "docs", "--logout")).warnings, []);
  own.resource = { authorization_servers: [elsewhere.origin] };
  await tryLogin(home, "docs");
  assertEquals(new Set(seen), new Set([null]));
});

for (const refusal of ["invalid_client", "unauthorized_client"]) {
  Deno.test(`a registration that is refused with ${refusal} is replaced at the next login`, async () => {
    await using mock = serveOAuth();
    using home = homeWith({ docs: oauth(mock.url) });
    await login(home, "docs");
    mock.refusesClient = refusal;
    assertStringIncludes((await tryLogin(home, "docs")).text, "Run: agb mcp auth docs");
    mock.refusesClient = undefined;
    await login(home, "docs");
    assertEquals(Object.keys(mock.clients).length, 2);
  });
}
