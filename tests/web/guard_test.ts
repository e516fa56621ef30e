import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { request } from "node:http";
import { API } from "../../core/web/api.ts";
import { startUi } from "../../scripts/browser.ts";
import { Home, ROOT, until } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";
import { serve } from "./support.ts";

/** `fetch` would not send another Host. */
function statusOf(address, headers, method = "POST") {
  return new Promise((resolve, reject) => {
    request(address, { method, headers, agent: false }, (response) => resolve(response.resume().statusCode))
      .on("error", reject).end(method === "POST" ? "{}" : undefined);
  });
}

Deno.test("every call is refused without the token, or with a foreign Host or Origin", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  const before = home.snapshot({ stamps: true });
  const authorization = `Bearer ${page.token}`;
  const strangers = [
    [401, {}],
    [401, { authorization: `${authorization}0` }],
    [401, { authorization: `Bearer ${page.ticketAddress.split("=")[1]}` }],
    [401, { cookie: `token=${page.token}` }],
    [403, { authorization, host: "rebound.example" }],
    [403, { authorization, host: "127.0.0.1.rebound.example" }],
    [403, { authorization, origin: "https://other.example" }],
    [403, { authorization, origin: "http://127.0.0.1:1" }],
    [403, { authorization, origin: "null" }],
  ];
  for (const name of [...Object.keys(API), "unknown"]) {
    for (const [status, headers] of strangers) {
      assertEquals(await statusOf(`${page.origin}/api/${name}`, headers), status, `${name} ${Object.keys(headers)}`);
    }
  }
  assertEquals(await statusOf(`${page.origin}/api/about?token=${page.token}`, {}, "GET"), 401);
  assertEquals(await statusOf(`${page.origin}/api/sync`, { authorization }, "GET"), 405);
  assertEquals(await statusOf(`${page.origin}/api/constructor`, { authorization }), 404);
  assertEquals(await statusOf(`${page.origin}/api/about`, { authorization, origin: page.origin }), 200);
  assertEquals(home.snapshot({ stamps: true }), before);
});

Deno.test("the page comes with a strict policy, sends no referrer, and holds no token", async () => {
  using home = new Home();
  await using page = await serve(home);
  for (const path of ["/", "/main.js", "/style.css", "/icon.svg"]) {
    const response = await fetch(page.origin + path);
    const policy = response.headers.get("content-security-policy");
    assertEquals([response.status, response.headers.get("referrer-policy")], [200, "no-referrer"]);
    assert(policy.startsWith("default-src 'none'") && !/unsafe|http|\*/.test(policy), policy);
    assert(!(await response.text()).includes(page.token));
  }
  assertEquals(await statusOf(page.origin, { host: "rebound.example" }, "GET"), 403);
  assertEquals(await statusOf(`${page.origin}/%2e%2e/deno.json`, {}, "GET"), 404);
});

Deno.test("input that a call does not take is refused, and named", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  assertStringIncludes((await page.fails("sync", { manifest: {} })).message, "manifest is not a known key");
  assertStringIncludes((await page.fails("removeServer", { name: 1 })).message, "name must be a string");
  assertStringIncludes((await page.fails("sync", [])).message, "the body must be an object");
});

Deno.test("agb ui prints its address first, gives the browser a ticket that works once, and ends cleanly", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using home = new Home({ "browser": '#!/bin/sh\necho "$1" > "$HOME/opened"\n' });
  Deno.chmodSync(home.path("browser"), 0o755);
  const command = [Deno.execPath(), "run", "-A", "--cached-only", `${ROOT}/main.ts`, "ui"];
  await using ui = await startUi(command, {
    cwd: home.dir,
    env: { ...home.childEnv(), BROWSER: home.path("browser") },
  });
  const [, origin, token] = /^(http:\/\/127\.0\.0\.1:\d+)\/#token=(\w{48})$/.exec(ui.address);
  await until(() => home.exists("opened") && home.read("opened"), "the browser");
  const headers = { authorization: `Bearer ${home.read("opened").trim().split("#ticket=")[1]}` };
  assert(!home.read("opened").includes(token));
  assertEquals(await (await fetch(`${origin}/enter`, { method: "POST", headers })).json(), token);
  assertEquals(await statusOf(`${origin}/enter`, headers), 401);
  assertEquals(await ui.stop(), 0);
});

Deno.test("agb ui refuses a bad port and an unknown profile", async () => {
  using home = await sharingHome();
  assertStringIncludes((await home.writesNothing(2, "ui", "--port", "x")).err, "--port must be a number");
  assertStringIncludes((await home.writesNothing(2, "ui", "--profile", "x")).err, 'no profile "x"');
});
