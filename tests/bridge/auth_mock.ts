// A protected MCP server and a strict authorization server, on loopback. Their tokens all start with the canary.

import { CANARY } from "./auth_support.ts";

/** An MCP server with one tool, over SSE if its address ends in `?sse`. `guard` may refuse; `answer` is the result. */
export function serveMcp(guard, answer = () => "ok") {
  let events;
  const emit = (text) => events.enqueue(new TextEncoder().encode(`${text}\n\n`));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const refusal = await guard(request, new URL(request.url));
    if (refusal) return refusal;
    const isSse = request.url.endsWith("?sse");
    if (isSse && request.method === "GET") {
      const body = new ReadableStream({ start: (controller) => void (events = controller) });
      emit(`event: endpoint\ndata: ${request.url}`);
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    }
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method } = await request.json();
    if (id === undefined) return new Response(null, { status: 202 });
    const serverInfo = { name: "mock", version: "1" };
    const text = method === "tools/call" && answer(request);
    const result = {
      "initialize": { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
      "tools/call": !(text instanceof Error) && { content: [{ type: "text", text }] },
    }[method];
    const error = text ? { code: -32000, message: text.message } : { code: -32601, message: "Unknown method" };
    const reply = { jsonrpc: "2.0", id, ...result ? { result } : { error } };
    if (isSse) emit(`data: ${JSON.stringify(reply)}`);
    return isSse ? new Response(null, { status: 202 }) : Response.json(reply);
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  return { origin, url: `${origin}/mcp`, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** Both servers on one origin. Tests steer it through the fields of `state`, and read what it saw there. */
export function serveOAuth(settings = {}) {
  const state = { lifetime: 3600, clients: {}, asked: [], refreshes: 0, revoked: [], access: new Map(), ...settings };
  const [codes, refreshTokens] = [new Map(), new Map()];
  const fresh = () => `${CANARY}-${crypto.randomUUID()}`;
  const refuse = (error, detail) => Response.json({ error, error_description: `about ${detail}` }, { status: 400 });

  function clientOf(request, form) {
    const basic = request.headers.get("authorization")?.slice("Basic ".length);
    const [id, secret] = basic ? atob(basic).split(":") : [form.get("client_id")];
    return state.clients[id] && state.clients[id].secret === secret ? id : undefined;
  }

  async function grantOf(form) {
    if (form.get("grant_type") === "refresh_token") {
      state.refreshes++;
      const grant = refreshTokens.get(form.get("refresh_token"));
      refreshTokens.delete(form.get("refresh_token"));
      return grant;
    }
    const grant = codes.get(form.get("code"));
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(form.get("code_verifier")));
    const challenge = new Uint8Array(digest).toBase64({ alphabet: "base64url", omitPadding: true });
    return grant?.code_challenge === challenge && grant;
  }

  const routes = {
    "/metadata": () =>
      Response.json({ resource: server.url, authorization_servers: [server.origin], ...state.resource }),
    [`/.well-known/${state.isOpenId ? "openid-configuration" : "oauth-authorization-server"}`]: () =>
      Response.json({
        issuer: server.origin,
        response_types_supported: ["code"],
        ...state.isOpenId &&
          {
            jwks_uri: server.origin,
            subject_types_supported: ["public"],
            id_token_signing_alg_values_supported: ["RS256"],
          },
        token_endpoint_auth_methods_supported: ["none", "client_secret_basic"],
        ...Object.fromEntries(
          ["authorization", "token", "registration", "revocation"].map((name) => [
            `${name}_endpoint`,
            `${server.origin}/${name}`,
          ]),
        ),
        ...state.metadata,
      }),
    "/registration": async (request) => {
      const [client_id, { redirect_uris }] = [crypto.randomUUID(), await request.json()];
      state.clients[client_id] = { redirect_uris };
      return Response.json({ client_id, redirect_uris }, { status: 201 });
    },
    "/authorization": (_, url) => {
      const [query, code] = [Object.fromEntries(url.searchParams), fresh()];
      if (!state.clients[query.client_id]?.redirect_uris.includes(query.redirect_uri)) throw new Error("bad redirect");
      state.asked.push(query);
      codes.set(code, query);
      return Response.redirect(`${query.redirect_uri}?${new URLSearchParams({ code, state: query.state })}`);
    },
    "/token": async (request) => {
      const form = await request.formData();
      if (state.isDown) return new Response(`Down. You sent ${[...form.values()]}`, { status: 503 });
      if (state.refusesClient) return refuse(state.refusesClient, "the client");
      if (!clientOf(request, form)) return refuse("invalid_client", request.headers.get("authorization"));
      const grant = await grantOf(form);
      if (!grant || state.isEnded) return refuse("invalid_grant", [...form.values()]);
      const [access_token, refresh_token] = [fresh(), fresh()];
      state.access.set(access_token, grant.scope ?? "");
      refreshTokens.set(refresh_token, grant);
      return Response.json({ access_token, refresh_token, token_type: "Bearer", expires_in: state.lifetime });
    },
    "/revocation": async (request) => {
      const form = await request.formData();
      if (state.isDown || !clientOf(request, form)) return new Response(null, { status: 503 });
      state.revoked.push(form.get("token"));
      return new Response();
    },
    "/mcp": (request) => {
      const scope = state.access.get(request.headers.get("authorization")?.slice("Bearer ".length));
      const challenge = (status, text) =>
        new Response(null, { status, headers: { "www-authenticate": `Bearer ${text}` } });
      if (scope === undefined || state.refusesAll) {
        return challenge(401, `resource_metadata="${server.origin}/metadata"`);
      }
      const { needs } = state;
      if (needs && !scope.split(" ").includes(needs)) {
        return challenge(403, `error="insufficient_scope", scope="${needs}"`);
      }
    },
  };
  const server = serveMcp(
    (request, url) => {
      if (state.tenant && request.headers.get("x-tenant") !== state.tenant) return new Response(null, { status: 400 });
      return routes[url.pathname] ? routes[url.pathname](request, url) : new Response(null, { status: 404 });
    },
    (request) => state.echoes ? new Error(`Bad ${request.headers.get("authorization")}`) : "ok",
  );
  return Object.assign(state, server);
}
