import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { DELIMITER, dirname } from "@std/path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { download } from "../core/host/runtimes/download.ts";
import { install } from "../core/host/runtimes/install.ts";
import { platformName, releaseOf } from "../core/host/runtimes/releases.ts";
import { checksumLine, mirror } from "./packaging/support/mirror.ts";
import { provide, publish, tarGz } from "./packaging/support/runtimes.ts";
import { mustRun } from "./rigs/support/rigs.ts";
import { Home } from "./support/home.ts";

const NODE = releaseOf("npx", Deno.build);
const UV = releaseOf("uvx", Deno.build);
const BASE = `runtimes/${platformName(Deno.build)}`;
const unix = { ignore: Deno.build.os === "windows" };

const NODE_FILES = {
  "bin/node": '#!/bin/sh\nshift 2\nexec /bin/sh "$@"\n',
  "bin/npx": { link: "../lib/node_modules/npm/bin/npx-cli.js" },
  "lib/node_modules/npm/bin/npx-cli.js": 'echo "npx: $*"\n',
  "include/node/node.h": "",
};
const UV_FILES = { uvx: '#!/bin/sh\necho "uvx: $*"\n' };

async function goodMirror() {
  return mirror({ ...publish(NODE, await tarGz(NODE, NODE_FILES)), ...publish(UV, await tarGz(UV, UV_FILES)) });
}

async function zip(files) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, text] of Object.entries(files)) {
    await writer.add(name, new Uint8ArrayReader(new TextEncoder().encode(text)));
  }
  return await writer.close();
}

const shell = (line, env) => mustRun(["/bin/sh", "-c", line], { clearEnv: true, env });
const filesIn = (home) => Object.keys(home.snapshot({ skip: /\.lock$/ }));
const silent = () => {};

Deno.test("npx and uvx are installed, run, and keep running after their folder moves", unix, async () => {
  using home = new Home();
  await using server = await goodMirror();
  const first = await provide(home.path("runtimes"), server, ["npx", "uvx"]);
  assertEquals(first.warnings, []);
  assertEquals(first.asked, [`Node ${NODE.version}`, `uv ${UV.version}`]);
  const size = server.files[UV.archive].length;
  assertEquals(first.progress.at(-1), [`uv ${UV.version}`, size, size]);
  assert(first.vars.PATH.endsWith(`${DELIMITER}/usr/bin`));
  assertEquals(filesIn(home).filter((path) => /include|partial/.test(path) || home.lstat(path).isSymlink), []);

  Deno.renameSync(home.path("runtimes"), home.path("moved here"));
  server.requests.length = 0;
  const { vars, asked, warnings } = await provide(home.path("moved here"), server, ["npx", "uvx"]);
  assertEquals([asked, warnings, server.requests], [[], [], []]);
  assertEquals(await shell("npx -y 'a b' && uvx c", vars), "npx: -y a b\nuvx: c\n");
  for (const name of ["npm_config_cache", "UV_CACHE_DIR", "UV_PYTHON_INSTALL_DIR"]) {
    assertEquals(dirname(vars[name]), home.path("moved here", platformName(Deno.build)));
  }
});

Deno.test("uv keeps its files beside itself, even for an agent that passes on only PATH", unix, async () => {
  using home = new Home();
  const uvx = '#!/bin/sh\necho "$UV_CACHE_DIR $UV_PYTHON_INSTALL_DIR $UV_TOOL_DIR"\n';
  await using server = mirror(publish(UV, await tarGz(UV, { uvx })));
  const { vars } = await provide(home.path("run times"), server, ["uvx"]);
  const folders = [vars.UV_CACHE_DIR, vars.UV_PYTHON_INSTALL_DIR, vars.UV_TOOL_DIR];
  assertEquals(await shell("uvx", { PATH: vars.PATH }), `${folders.join(" ")}\n`);
  assertEquals(filesIn(home).filter((path) => path.includes(".link")), []);
});

Deno.test("declining downloads nothing, writes nothing, and says what to do", async () => {
  using home = new Home();
  await using server = mirror({});
  const { vars, warnings } = await provide(home.path("runtimes"), server, ["npx"], false);
  assertEquals([vars, server.requests, filesIn(home)], [{}, [], []]);
  assertMatch(warnings[0], /npx is missing.*--yes/);
});

Deno.test("several installs at once download once, and all succeed", unix, async () => {
  using home = new Home();
  await using server = await goodMirror();
  const results = await Promise.all([1, 2, 3].map(() => provide(home.path("runtimes"), server, ["npx"])));
  for (const { vars } of results) assertEquals(await shell("npx x", vars), "npx: x\n");
  assertEquals(server.requests, [NODE.checksums, NODE.archive]);
});

Deno.test("what a kill or a deletion left behind is replaced", unix, async () => {
  const folder = `${BASE}/node-${NODE.version}`;
  using home = new Home({ [`${folder}.partial/checksums`]: "half", [`${folder}/bin/node`]: "no npx beside it" });
  await using server = await goodMirror();
  assertEquals(await shell("npx x", (await provide(home.path("runtimes"), server, ["npx"])).vars), "npx: x\n");
  assert(!home.exists(`${folder}.partial`));
});

/** Sends the start of a file, then lets `end` decide. */
function partly(bytes, end) {
  const body = new ReadableStream({ start: (controller) => controller.enqueue(bytes.subarray(0, 20)), pull: end });
  return new Response(body, { headers: { "content-length": String(bytes.length) } });
}

const cut = (controller) => new Promise((resolve) => setTimeout(resolve, 20)).then(() => controller.close());

const FAULTS = {
  "a wrong checksum": [() => ({ [NODE.archive]: "something else" }), /does not match its published checksum/],
  "an unlisted archive": [() => ({ [NODE.checksums]: checksumLine("other", "") }), /no checksum is published/],
  "a missing archive": [() => ({ [NODE.archive]: undefined }), /answered 404/],
  "a cut connection": [(good) => ({ [NODE.archive]: () => partly(good, cut) }), /download of node-\S+ failed/],
  "a damaged archive": [(good) => publish(NODE, good.subarray(0, good.length - 60)), /Cannot set up Node/],
  "an archive without npx": [async () => publish(NODE, await tarGz(NODE, { "bin/node": "" })), /has no npx/],
  "an entry that leaves the folder": [
    async () => publish(NODE, await tarGz(NODE, { ...NODE_FILES, "../../../escaped": "x" })),
    /outside its folder/,
  ],
};

for (const [fault, [spoil, message]] of Object.entries(FAULTS)) {
  Deno.test(`${fault} gives a warning, leaves nothing, and does not stop the other runtime`, unix, async () => {
    using home = new Home();
    await using server = await goodMirror();
    Object.assign(server.files, await spoil(server.files[NODE.archive]));
    const { vars, warnings } = await provide(home.path("runtimes"), server, ["npx", "uvx"]);
    assertEquals(warnings.length, 1);
    assertMatch(warnings[0], message);
    assertStringIncludes(warnings[0], "AGB_NODE_MIRROR");
    assertEquals(filesIn(home).filter((path) => !path.startsWith(`${BASE}/uv-`)), ["runtimes", BASE]);
    assertEquals(vars.PATH, [home.path(BASE, `uv-${UV.version}`), "/usr/bin"].join(DELIMITER));
  });
}

Deno.test("a folder that cannot be made gives a warning", async () => {
  using home = new Home({ runtimes: "a file" });
  await using server = mirror({});
  assertMatch((await provide(home.path("runtimes"), server, ["uvx"])).warnings[0], /Cannot set up uv.*runtimes/);
});

Deno.test("a mirror that is down gives a warning without its password", async () => {
  using home = new Home();
  const server = mirror({});
  await server[Symbol.asyncDispose]();
  const { warnings } = await provide(home.dir, { url: server.url.replace("//", "//me:hunter2@") }, ["npx"]);
  assertMatch(warnings[0], /download of SHASUMS256.txt failed/);
  assert(!warnings[0].includes("hunter2"), warnings[0]);
});

Deno.test("a download that stalls is given up", async () => {
  using home = new Home();
  await using server = mirror({ file: () => partly(new Uint8Array(100), silent) });
  await assertRejects(() => download(`${server.url}/file`, home.path("file"), silent, 200), Error, "nothing came");
});

Deno.test("Windows' zips unpack, Node's from its wrapper and uv's from the top", async () => {
  using home = new Home();
  const windows = { os: "windows", arch: "aarch64" };
  const [node, uv] = [releaseOf("npx", windows), releaseOf("uvx", windows)];
  const large = Array.from({ length: 200_000 }, (_, index) => index).join();
  const wrapper = `node-v${node.version}-win-arm64`;
  await using server = mirror({
    ...publish(node, await zip({ [`${wrapper}/npx.cmd`]: "npx", [`${wrapper}/node_modules/npm/index.js`]: large })),
    ...publish(uv, await zip({ "uvx.exe": "uvx" })),
  });
  // uv's checksums for Windows are in the binary form.
  server.files[uv.checksums] = server.files[uv.checksums].replace("  ", " *");
  await install(node, server.url, home.path("node"), silent);
  await install(uv, server.url, home.path("uv"), silent);
  assertEquals([home.read("node/npx.cmd"), home.read("uv/uvx.exe")], ["npx", "uvx"]);
  assert(home.read("node/node_modules/npm/index.js") === large);

  Object.assign(server.files, publish(uv, await zip({ "uvx.exe": "uvx", "../../escaped": "x" })));
  await assertRejects(() => install(uv, server.url, home.path("bad"), silent), Error);
  assertEquals(filesIn(home).filter((path) => /bad|escaped/.test(path)), []);
});

Deno.test("downloads are named as their makers name them", () => {
  const names = (os, arch) => ["npx", "uvx"].map((command) => releaseOf(command, { os, arch }).archive);
  const [node, uv] = [`v${NODE.version}/node-v${NODE.version}`, `${UV.version}/uv`];
  assertEquals(names("linux", "x86_64"), [`${node}-linux-x64.tar.gz`, `${uv}-x86_64-unknown-linux-musl.tar.gz`]);
  assertEquals(names("darwin", "aarch64"), [`${node}-darwin-arm64.tar.gz`, `${uv}-aarch64-apple-darwin.tar.gz`]);
  assertEquals(names("windows", "x86_64"), [`${node}-win-x64.zip`, `${uv}-x86_64-pc-windows-msvc.zip`]);
});
