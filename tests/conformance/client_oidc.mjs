// Usage: node client_oidc.mjs MODULES LIFETIME. A real authorization server whose refresh tokens rotate, so that a
// second use of one ends the login. It prints its address, and answers /counts with what it has granted and refused.

import { createServer } from "node:http";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [modules, lifetime] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(`${modules}/oidc-provider/lib/index.js`));
const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  scopes: ["openid", "offline_access", "tools"],
  rotateRefreshToken: true,
  clockTolerance: 0,
  ttl: { AccessToken: Number(lifetime) },
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: () => ({ scope: "tools", accessTokenFormat: "opaque" }),
    },
  },
});

const counts = { refreshes: 0, refusals: 0, revokedGrants: 0 };
provider.on("grant.success", ({ oidc }) => counts.refreshes += Number(oidc.params.grant_type === "refresh_token"));
provider.on("grant.error", () => counts.refusals++);
provider.on("grant.revoked", () => counts.revokedGrants++);

/** The user signs in and agrees to everything. */
async function consent(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "user", clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(params.resource, "tools");
  const result = { login: { accountId: "user" }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const serveProvider = provider.callback();
server.on("request", async (request, response) => {
  if (request.url.startsWith("/interaction/")) return consent(request, response);
  if (request.url === "/counts") return response.end(JSON.stringify(counts));
  if (request.url !== "/is-valid") return serveProvider(request, response);
  const token = await provider.AccessToken.find(request.headers.authorization?.slice("Bearer ".length) ?? "none");
  response.end(JSON.stringify(token !== undefined));
});
process.stderr.write(`issuer ${issuer}\n`);
