// The page's server in this process, on a throwaway home.

import { assert, assertEquals } from "@std/assert";
import { BUILT_IN } from "../../adapters/mod.ts";
import { createEnvironment } from "../../core/host/environment.ts";
import { openWorkspace } from "../../core/store/workspace.ts";
import { servePage } from "../../core/web/server.ts";
import { SHIPPED } from "../../plugins/mod.ts";

export const SECRET = "sk-live-9f8e7d6c5b4a3210";

/** Declare it with `await using`, after the home. */
export async function serve(home) {
  const workspace = openWorkspace(createEnvironment({ HOME: home.dir, ...home.vars }, home.dir));
  const session = { workspace, adapters: BUILT_IN, shipped: SHIPPED, program: { executable: Deno.execPath() } };
  const stop = new AbortController();
  const page = await servePage(session, { port: 0, signal: stop.signal });
  const [origin, token] = page.address.split("/#token=");

  async function send(name, input = {}) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${origin}/api/${name}`, { method: "POST", headers, body: JSON.stringify(input) });
    const text = await response.text();
    assert(!text.includes(SECRET), `${name} sent the secret: ${text}`);
    return { status: response.status, body: JSON.parse(text) };
  }
  return {
    ...page,
    origin,
    token,
    /** A call that must succeed. Like every call here, it must not answer with the secret. */
    async call(name, input) {
      const { status, body } = await send(name, input);
      assertEquals(status, 200, JSON.stringify(body));
      return body;
    },
    /** The first problem of a call that must fail. */
    async fails(name, input) {
      const { status, body } = await send(name, input);
      assertEquals(status, 422, JSON.stringify(body));
      return body.problems[0];
    },
    async [Symbol.asyncDispose]() {
      stop.abort();
      await page.finished;
    },
  };
}

export function cellOf({ rows }, name, target) {
  return rows.find((row) => row.name === name).cells.find((cell) => cell.target === target);
}
