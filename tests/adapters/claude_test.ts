import { claude } from "../../adapters/claude.ts";
import { ADDRESS as url, casesFor, http, sse, stdio } from "./support.ts";

const { writes, refuses, reads, cannotRead } = casesFor(claude);

writes("a stdio server", stdio({ args: ["${DIR:-.}", "pa$word"], env: { A: "!x", B: "${C}" } }), {
  type: "stdio",
  command: "node",
  args: ["${DIR:-.}", "pa$word"],
  env: { A: "!x", B: "${C}" },
});
writes("a bearer token", http({ headers: { Authorization: "Bearer ${GITHUB_TOKEN}" } }), {
  type: "http",
  url,
  headers: { Authorization: "Bearer ${GITHUB_TOKEN}" },
});
writes("an SSE server", sse(), { type: "sse", url });
writes("a registry token for a local server", stdio({ env: { NPM_TOKEN: "${NPM_TOKEN}" } }), {
  type: "stdio",
  command: "node",
  env: { NPM_TOKEN: "${NPM_TOKEN}" },
});

refuses("a working folder", stdio({ cwd: "/srv" }), "cwd");
refuses("a reserved name", stdio(), "name", { name: "workspace" });
refuses("a literal that looks like a variable", stdio({ args: [["${X}"]] }), "literal");
refuses("a header that it would blank", http({ headers: { Authorization: "Bearer ${npm_token}" } }), "npm_token");
refuses("an address that it would blank", sse({ url: url + "?k=${ANTHROPIC_API_KEY}" }), "ANTHROPIC_API_KEY");
refuses("to pass on its own login", stdio({ args: ["${CLAUDE_CODE_OAUTH_TOKEN}"] }), "CLAUDE_CODE_OAUTH_TOKEN");
refuses("another service's token that it would blank", http({ headers: { Key: "${SONAR_TOKEN}" } }), "SONAR_TOKEN");
refuses("a family that it would blank", stdio({ env: { A: "${OTEL_SERVICE_NAME}" } }), "OTEL_SERVICE_NAME");

reads("what `mcp add` writes", { type: "stdio", command: "node", args: [], env: {} }, stdio());
reads("streamable-http as http", { type: "streamable-http", url }, http());
reads("past the keys that the agent ignores", { command: "node", cwd: "/srv", disabled: true }, stdio());

cannotRead("an address without a type", { url }, "type");
cannotRead("headers that come from a command", { type: "http", url, headersHelper: "token.sh" }, "command");
