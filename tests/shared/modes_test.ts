import { assertEquals } from "@std/assert";
import { HAS_MODES, SHARED } from "../support/home.ts";
import { sharingHome } from "../support/shared.ts";

const [SOURCE, COPY] = [`${SHARED}/skills/x`, ".gemini/config/skills/x"];
const ignore = !HAS_MODES;

const executablesIn = (home, folder) =>
  Object.keys(home.snapshot())
    .filter((path) => path.startsWith(`${folder}/`) && home.lstat(path).isFile && home.lstat(path).mode & 0o111)
    .map((path) => path.slice(folder.length + 1)).sort();

Deno.test("a pull from an agent's copy carries a new executable bit", { ignore }, async () => {
  using home = await sharingHome({ links: "copy" }, {}, { [`${SOURCE}/edited.sh`]: "1", [`${SOURCE}/same.sh`]: "1" });
  for (const file of ["edited.sh", "bin/new.sh"]) home.write(`${COPY}/${file}`, "2");
  const scripts = ["bin/new.sh", "edited.sh", "same.sh"];
  for (const file of scripts) Deno.chmodSync(home.path(COPY, file), 0o755);
  assertEquals((await home.sync()).status["ag x"], "pull");
  for (const folder of [SOURCE, ".claude/skills/x"]) assertEquals(executablesIn(home, folder), scripts);
});

Deno.test("a copy that came off a drive without modes leaves the source's as they are", { ignore }, async () => {
  using home = await sharingHome({}, {}, { [`${SOURCE}/notes.md`]: "1" });
  home.write(`${SOURCE}/run.sh`, "1");
  Deno.chmodSync(home.path(SOURCE, "run.sh"), 0o755);
  await home.sync();
  const written = ["notes.md", "run.sh", "new.md", "ref/new.md"];
  for (const file of written) home.write(`${COPY}/${file}`, "2");
  for (const file of [...written, "SKILL.md"]) Deno.chmodSync(home.path(COPY, file), 0o777);
  assertEquals((await home.sync()).status["ag x"], "pull");
  assertEquals([executablesIn(home, SOURCE), home.read(`${SOURCE}/ref/new.md`)], [["run.sh"], "2"]);
});
