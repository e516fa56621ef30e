import { ADDRESS as url, casesFor, http, SHIPPED_ADAPTERS, sse, stdio } from "./support.ts";

const command = "node";
const bearer = { Authorization: "Bearer ${TOKEN}" };
const editorBearer = { Authorization: "Bearer ${env:TOKEN}" };
const forwarding = { args: ["pa$word"], env: { KEY: "${KEY}" } };
const editorForwarding = { command, args: ["pa$word"], env: { KEY: "${env:KEY}" } };
const inFolder = stdio({ cwd: "/srv" });

{
  const { writes, refuses, reads } = casesFor(SHIPPED_ADAPTERS.gemini);

  writes("a stdio server", stdio({ args: ["${A:-x}"], env: { KEY: "${KEY}", MODE: "fast" }, cwd: "/srv" }), {
    command,
    args: ["${A:-x}"],
    env: { KEY: "${KEY}", MODE: "fast" },
    cwd: "/srv",
  });
  writes("dollar signs", stdio({ args: ["pa$word", "$$"], env: { A: "pa$word", B: "${B:-$}" } }), {
    command,
    args: ["pa${AGB_UNSET:-$}word", "$$"],
    env: { A: "pa\\${AGB_UNSET:-$}word", B: "${B:-\\$}" },
  });
  writes("a bearer token", http({ headers: bearer }), { type: "http", url, headers: bearer });
  writes("an SSE server", sse(), { type: "sse", url });

  refuses("a variable that it would drop", stdio({ env: { PythonPath: "/srv" } }), "PythonPath");
  refuses("a literal %X% on Windows", stdio({ env: { A: "%X%" } }), "%", { os: "windows" });

  reads("a variable without braces", { command, env: { A: "$B/c" } }, stdio({ env: { A: "${B}/c" } }));
  reads("the older httpUrl", { httpUrl: url, url: "https://example.com/sse" }, http());
  reads("a bare url, past a switch that it ignores", { url, disabled: true }, http());
}

{
  const { writes, refuses, reads } = casesFor(SHIPPED_ADAPTERS.copilot);

  writes("a stdio server", stdio({ args: ["pa$word", "HOME"], env: { KEY: "${KEY}", A: "HOME", B: "a-b" } }), {
    type: "stdio",
    command,
    args: ["pa${AGB_UNSET:-$}word", "HOME"],
    env: { KEY: "${KEY}", A: "${AGB_UNSET:-HOME}", B: "a-b" },
  });
  writes("a bearer token", sse({ headers: bearer }), { type: "sse", url, headers: bearer });

  refuses("a variable that it withholds", http({ headers: { Key: "${GITHUB_TOKEN}" } }), "GITHUB_TOKEN");
  refuses("a literal ~ as cwd", stdio({ cwd: "~/x" }), "~");

  reads("what its own command writes", { type: "local", command, args: [], tools: ["*"] }, stdio());
  reads("its off switch", { type: "http", url, disabled: true }, http(), { disabled: true });
}

{
  const { writes, refuses, reads, cannotRead } = casesFor(SHIPPED_ADAPTERS.cursor);

  writes("a stdio server", stdio(forwarding), { type: "stdio", ...editorForwarding });
  writes("a bearer token", http({ headers: bearer }), { url, headers: editorBearer });

  refuses("a cwd", inFolder, "cwd");
  refuses("a default", stdio({ env: { A: "${A:-x}" } }), "default");
  refuses("a literal that it would expand", stdio({ args: [["${userHome}"]] }), "literal");

  reads("a server with no type", { command }, stdio());
  cannotRead("a variable of its own", { command, args: ["${workspaceFolder}"] }, "only this agent");
}

{
  const { writes, refuses, cannotRead } = casesFor(SHIPPED_ADAPTERS.vscode);

  writes("a stdio server", stdio({ ...forwarding, cwd: "/srv" }), { type: "stdio", ...editorForwarding, cwd: "/srv" });
  writes("a bearer token", sse({ headers: bearer }), { type: "sse", url, headers: editorBearer });

  refuses("a literal ~/", stdio({ args: ["~/x"] }), "~");
  cannotRead("a value that it asks for", { type: "http", url, headers: { Key: "${input:key}" } }, "only this agent");
}

{
  const { writes, refuses } = casesFor(SHIPPED_ADAPTERS["claude-desktop"]);

  writes("literals", stdio({ args: [["${X}"]], env: { A: "pa$word" } }), {
    command,
    args: ["${X}"],
    env: { A: "pa$word" },
  });

  refuses("a remote server", http(), "stdio");
  refuses("a variable", stdio(forwarding), "env");
  refuses("a cwd", inFolder, "cwd");
}

{
  const { writes, refuses, reads, cannotRead } = casesFor(SHIPPED_ADAPTERS.windsurf);

  writes("a stdio server", stdio(forwarding), editorForwarding);
  writes("a bearer token", http({ headers: bearer }), { serverUrl: url, headers: editorBearer });

  refuses("a cwd", inFolder, "cwd");

  reads("url, and its off switch", { url, disabled: true }, http(), { disabled: true });
  cannotRead("a value from a file", { command, env: { A: "${file:/a}" } }, "only this agent");
}

{
  const { writes, refuses, reads } = casesFor(SHIPPED_ADAPTERS.zed);

  writes("a stdio server", stdio({ env: { A: "$word" } }), { command, args: [], env: { A: "$word" } });
  writes("a header", http({ headers: { Key: "x" } }), { url, headers: { Key: "x" } });

  refuses("an SSE server", sse(), "SSE");
  refuses("a bearer token", http({ headers: bearer }), "headers");
  refuses("a cwd", inFolder, "cwd");
  refuses("an argument that it would rewrite", stdio({ args: ["$word"] }), "$");
  refuses("any other leading $, which PowerShell would get as $env:", stdio({ args: ["$$"] }), "$");

  reads("its off switch", { command, args: [], enabled: false }, stdio(), { disabled: true });
}
