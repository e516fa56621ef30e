import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "@std/fs";
import { dirname, join } from "@std/path";
import { skillText } from "../support/home.ts";
import { assertDelivered, assertPrompted } from "./support/expect.ts";
import { runOffline, stdioMock, writeInHome } from "./support/sandbox.ts";
import { formatStick, plugIn } from "./support/stick.ts";
import { AGB, memoryOf, mustRunOffline, sandboxWithAgents } from "./support/through_agb.ts";
import { traced, writtenBefore } from "./support/written_paths.ts";

const ignore = Deno.build.os !== "linux" || Deno.uid() !== 0;

Deno.test("a kit on exFAT, mounted at another path, starts Claude Code with all it holds", { ignore }, async () => {
  using maker = sandboxWithAgents();
  using host = sandboxWithAgents();
  const [image, trace, first] = ["stick.img", "trace", "STICK"].map((name) => join(dirname(maker.home), name));
  const second = join(dirname(host.home), "My Stick");
  await formatStick(image);
  {
    await using _stick = await plugIn(image, first);
    await mustRunOffline(maker, [...AGB, "kit", "init", join(first, "kit")]);
    const files = {
      "app/README.md": "",
      "kit/data/shared/mcp.json": { mcpServers: { carried: stdioMock(host, "carried") } },
      "kit/data/shared/skills/tide-tables/SKILL.md": skillText("tide-tables"),
      "kit/data/shared/AGENTS.md": "Measure depths in fathoms.\n",
      [`kit/data/homes/cc/${memoryOf(join(first, "app"))}/MEMORY.md`]: "- The harbour closes at dusk\n",
    };
    for (const [path, content] of Object.entries(files)) writeInHome({ ...maker, home: first }, path, content);
    await mustRunOffline(maker, [join(first, "kit/agb"), "sync"]);
  }

  await using _stick = await plugIn(image, second);
  const kit = join(second, "kit");
  const inProject = { ...host, project: join(second, "app") };
  const launch = (...args) => [...traced(trace), "env", "-u", "DENO_DIR", join(kit, "agb"), ...args];
  function assertWroteOnlyInKit(until) {
    const written = writtenBefore(trace, until);
    assert(written.includes(join(kit, "data/sync-state.json")), "The trace missed the sync");
    assertEquals(written.filter((path) => !path.startsWith(`${kit}/`) && !/^\/dev\/(null|tty)$/.test(path)), []);
  }

  const { changes } = JSON.parse((await mustRunOffline(inProject, launch("sync", "--json"))).output);
  const news = changes.filter(({ status }) => status !== "unchanged");
  assertEquals(news.map(({ kind, status }) => [kind, status]), [["memory", "update"]]);
  assertWroteOnlyInKit();
  assertEquals([...Deno.readDirSync(host.home)], []);

  writeInHome({ ...host, home: kit }, "data/shared/skills/star-charts/SKILL.md", skillText("star-charts"));
  const run = await runOffline(inProject, launch("run", "cc", "--", "-p", "hi"));
  assertDelivered(run, "carried");
  for (const text of ["tide-tables", "star-charts", "depths in fathoms", "closes at dusk"]) assertPrompted(run, text);
  assertWroteOnlyInKit("claude");
});

Deno.test("OpenCode keeps its login and sessions in a kit on exFAT", { ignore }, async () => {
  using host = sandboxWithAgents();
  const [image, stick] = ["stick.img", "STICK"].map((name) => join(dirname(host.home), name));
  await formatStick(image);
  await using _stick = await plugIn(image, stick);
  await mustRunOffline(host, [...AGB, "kit", "init", stick]);
  const inKit = { ...host, home: join(stick, "data") };
  writeInHome(inKit, "shared/mcp.json", { mcpServers: { carried: stdioMock(host, "carried") } });
  writeInHome(inKit, "homes/oc/data/opencode/auth.json", { "tide-cloud": { type: "api", key: "mock" } });
  const opencode = (...args) => mustRunOffline(host, [join(stick, "agb"), "run", "oc", "--", ...args]);
  assertDelivered(await opencode("mcp", "list"), "carried");
  assertStringIncludes((await opencode("auth", "list")).output, "tide-cloud");
  assert(existsSync(join(inKit.home, "homes/oc/data/opencode/opencode.db")));
  assert(!existsSync(join(host.home, ".local")));
});
