import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Home, skillText } from "../support/home.ts";

const ignore = Deno.build.os === "windows";

function header(...parts) {
  const bytes = new Uint8Array(256);
  for (const [offset, values] of parts) bytes.set(values, offset);
  return bytes;
}

Deno.test(
  "a kit runs by itself, survives a move with its memory, and writes nothing outside",
  { ignore },
  async (test) => {
    using home = new Home({ "empty/.keep": "" });
    await home.ok("kit", "init", "a/kit");
    async function launch(kit, ...args) {
      const options = { args, clearEnv: true, env: { HOME: home.path("empty") }, cwd: home.dir };
      const { code, stdout, stderr } = await new Deno.Command(home.path(kit, "agb"), options).output();
      const text = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
      assertEquals(code, 0, text);
      return text;
    }
    const encoded = (path) => home.path(path).replace(/\W|_/g, "-");

    await test.step("all five agents get the shared folder", async () => {
      home.skill("a/kit/data/shared/skills/s");
      home.write("a/kit/data/shared/AGENTS.md", "Be kind.\n");
      await launch("a/kit", "mcp", "add", "context7");
      await launch("a/kit", "sync");
      for (const target of ["cc", "cx", "oc", "ag", "pi"]) {
        assertEquals(
          home.read(`a/kit/data/homes/${target}/skills/s/SKILL.md`),
          skillText("s"),
        );
      }
      assert(home.json("a/kit/data/homes/cc/.claude.json").mcpServers.context7);
    });

    await test.step("after a move, it still owns its items", async () => {
      Deno.renameSync(home.path("a"), home.path("b c"));
      assertStringIncludes(await launch("b c/kit", "sync"), "up to date");
      await launch("b c/kit", "mcp", "remove", "context7");
      assertEquals(home.json("b c/kit/data/homes/cc/.claude.json").mcpServers, {});
      await launch("b c/kit", "undo");
      assertEquals(Object.keys(home.snapshot({ skip: /^b c/ })), ["empty", "empty/.keep"]);
    });

    await test.step("the memory of its projects follows it, and that of a host's project stays", async () => {
      const index = (kit, project) => `${kit}/data/homes/cc/projects/${encoded(project)}/memory/MEMORY.md`;
      home.write("b c/kit/my_apps/one/README.md", "");
      home.write(index("b c/kit", "b c/kit/my_apps/one"), "- ours\n");
      home.write(index("b c/kit", "b c/kit-2/app"), "- the host's\n");
      Deno.renameSync(home.path("b c"), home.path("d"));
      await launch("d/kit", "sync");
      assertEquals(home.read(index("d/kit", "d/kit/my_apps/one")), "- ours\n");
      assertEquals(home.read(index("d/kit", "b c/kit-2/app")), "- the host's\n");

      home.editJson("d/kit/data/sync-state.json", ({ origins }) => origins.kit.$kit.slots.folder.link = "E:\\");
      home.write("d/kit/data/homes/cc/projects/E--my-apps/memory/MEMORY.md", "- from Windows\n");
      await launch("d/kit", "sync");
      assertEquals(home.read(index("d/kit", "d/kit/my_apps")), "- from Windows\n");
      Deno.renameSync(home.path("d"), home.path("b c"));
    });

    await test.step("another agb renews the program, even while it uses the kit's manifest", async () => {
      home.write("b c/kit/bin/agb.js", "throw 1;");
      await home.ok("kit", "init", "b c/kit", "--config", "b c/kit/data/config.json");
      await launch("b c/kit", "kit", "init", "b c/kit");
      await launch("b c/kit", "sync");
    });

    await test.step("another system's executable is filed by its header", async () => {
      home.write("w", header([0, [0x4d, 0x5a]], [0x3c, [128]], [128, [0x50, 0x45, 0, 0, 0x64, 0x86]]));
      home.write("m", header([0, [0xcf, 0xfa, 0xed, 0xfe, 0x0c, 0, 0, 1]]));
      await launch("b c/kit", "kit", "add-platform", "w");
      await home.ok("kit", "add-platform", "m", "--kit", "b c/kit");
      assert(home.exists("b c/kit/bin/windows-x64/agb.exe") && home.exists("b c/kit/bin/darwin-arm64/agb"));
      assertStringIncludes(
        (await home.agb("kit", "add-platform", "empty/.keep", "--kit", "b c/kit")).err,
        "not an executable",
      );
      Deno.renameSync(home.path("m"), home.path("deno"));
      home.remove("b c/kit/bin/agb.js");
      assertStringIncludes((await home.agb("kit", "add-platform", "deno", "--kit", "b c/kit")).err, "no bundle");
    });
  },
);

Deno.test("a kit is never made over someone's files", async () => {
  using home = new Home({ "stick/data/photo.jpg": "x" });
  assertStringIncludes((await home.writesNothing(2, "kit", "init", "stick")).err, "in the way");
});
