import { assert, assertEquals } from "@std/assert";
import { fromFileUrl } from "@std/path";
import { answer } from "../agents/support/mock_mcp.ts";
import { diagnose, homeWith, program } from "./support.ts";

const SCRIPT = fromFileUrl(new URL("server.ts", import.meta.url));

function liveHome() {
  const home = homeWith();
  Deno.mkdirSync(home.path("run"));
  home.vars = home.childEnv();
  const mock = (name, quorum = 0) =>
    program({ args: ["run", "-A", "--no-config", SCRIPT, home.path("run"), name, `${quorum}`] });
  const started = () => [...Deno.readDirSync(home.path("run"))].map(({ name }) => name).sort();
  return Object.assign(home, { mock, started });
}

const namesOf = (files) => files.map((file) => file.split(".")[0]);
const outcomes = ({ servers }) => Object.fromEntries(servers.map(({ names, status }) => [names.join("+"), status]));

function isRunning(pid) {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}

Deno.test("twenty servers are started at once, and none is left though one hangs", async () => {
  using home = liveHome();
  const names = Array.from({ length: 19 }, (_, index) => `s${index}`);
  // None answers before all twenty run, and the one that hangs never ends by itself.
  const mcpServers = Object.fromEntries([
    ["hangs", home.mock("hangs", 21)],
    ...names.map((name) => [name, home.mock(name, 20)]),
  ]);
  home.write(".claude.json", { mcpServers });
  const { servers, brief } = await diagnose(home, "--live", "--timeout", "12");
  assertEquals(brief, ["fail cannot-connect hangs cc"]);
  assertEquals(
    servers.filter(({ status, tools }) => status === "ok" && tools === 1).flatMap(({ names }) => names),
    names,
  );
  const pids = home.started().map((file) => Number(file.split(".")[1]));
  assertEquals([pids.length, pids.filter(isRunning)], [20, []]);
});

Deno.test("each distinct server is started once, whoever has it", async () => {
  using home = liveHome();
  const declared = (name, more) => ({ transport: "stdio", ...home.mock(name), ...more });
  const mcps = {
    direct: declared("direct"),
    routed: declared("routed", { route: "bridge" }),
    off: declared("off", { enabled: false }),
    lost: { transport: "stdio", command: "no-such-program" },
  };
  home.profile({ targets: ["cc", "cx"], mcps }, { mcpServers: { own: home.mock("own") } });
  await home.sync();
  home.editJson(
    ".claude.json",
    ({ mcpServers }) => Object.assign(mcpServers, { extra: home.mock("extra"), alias: home.mock("direct") }),
  );
  const result = await diagnose(home, "--live");
  assertEquals(outcomes(result), {
    "direct+alias": "ok",
    "routed": "ok",
    "lost": "failed",
    "own": "ok",
    "extra": "ok",
  });
  assertEquals(namesOf(home.started()), ["direct", "extra", "own", "routed"]);
  assertEquals(result.brief, ["fail missing-command lost cc cx"]);
});

Deno.test("a project's server is started only as it was trusted", async () => {
  using home = liveHome();
  home.write("p/.mcp.json", { mcpServers: { a: home.mock("a") } });
  const live = async () => (await diagnose(home, "--live", "--project", "p")).servers.map(({ status }) => status);
  assertEquals([await live(), home.started()], [["untrusted"], []]);
  await home.ok("trust", "p", "--yes");
  const { command, args } = home.mock("impostor");
  home.write("p/opencode.json", { mcp: { a: { type: "local", command: [command, ...args] } } });
  assertEquals([await live(), namesOf(home.started())], [["ok", "untrusted"], ["a"]]);
  assertEquals(home.read(`run/${home.started()[0]}`), home.path("p"));
});

Deno.test("a remote server's login state is reported, and its token never is", async () => {
  using home = liveHome();
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const sent = request.headers.get("authorization");
    if (sent !== "Bearer right-c4nary") return new Response(`Refused ${sent}`, { status: 401 });
    const reply = request.method === "POST" && answer(await request.json());
    return reply
      ? new Response(reply, { headers: { "content-type": "application/json" } })
      : new Response(null, { status: 202 });
  });
  const remote = (variable) => ({
    type: "http",
    url: `http://127.0.0.1:${server.addr.port}/mcp`,
    ...variable && { headers: { Authorization: `Bearer \${${variable}}` } },
  });
  Object.assign(home.vars, { RIGHT: "right-c4nary", WRONG: "wrong-c4nary" });
  home.write(".claude.json", { mcpServers: { right: remote("RIGHT"), wrong: remote("WRONG"), login: remote() } });
  const result = await diagnose(home, "--live");
  assertEquals(outcomes(result), { right: "ok", wrong: "failed", login: "needs_login" });
  assertEquals(result.brief, ["fail cannot-connect wrong cc", "warn needs-login login cc"]);
  const { text } = await home.agb("doctor", "--live");
  assert(/^right +ok +1 +\d+ ms +not required +cc$/m.test(text), text);
  assert(!(text + result.out).includes("c4nary"), text);
});

Deno.test("an SSE server is found by trying where the agent does so", async () => {
  using home = liveHome();
  let stream;
  const send = (event, data) => stream.enqueue(new TextEncoder().encode(`event: ${event}\ndata: ${data}\n\n`));
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "GET") {
      const events = new ReadableStream({ start: (opened) => void (stream = opened) });
      send("endpoint", "/messages");
      return new Response(events, { headers: { "content-type": "text/event-stream" } });
    }
    if (!request.url.endsWith("/messages")) return new Response(null, { status: 405 });
    const reply = answer(await request.json());
    if (reply) send("message", reply);
    return new Response(null, { status: 202 });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  home.write(".config/opencode/opencode.json", { mcp: { tries: { type: "remote", url: `${url}/a` } } });
  home.write(".claude.json", { mcpServers: { mislabelled: { type: "http", url: `${url}/b` } } });
  assertEquals(outcomes(await diagnose(home, "--live")), { mislabelled: "failed", tries: "ok" });
});
