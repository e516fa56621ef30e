import { assert, assertEquals } from "@std/assert";
import { Placeholders } from "../../core/app/hidden_words.ts";
import { SHARED } from "../support/home.ts";
import { INSTRUCTION_FILES, sharingHome } from "../support/shared.ts";
import { SECRET, serve } from "./support.ts";

const FILE = `${SHARED}/AGENTS.md`;
const everywhere = (home) => [...new Set([FILE, ...Object.values(INSTRUCTION_FILES)].map((path) => home.read(path)))];
const kept = async (home) => (await home.run("restore")).items.map(({ path }) => Deno.readTextFileSync(path));

Deno.test("saving syncs at once, and sets nothing aside", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  const { revision } = await page.call("instructions");
  const saved = await page.call("saveInstructions", { text: "Be brief.\n", revision });
  assertEquals([everywhere(home), await kept(home)], [["Be brief.\n"], []]);
  assertEquals(saved.revision, (await page.call("instructions")).revision);
  await home.writesNothing(0, "sync");
  assertEquals((await page.fails("saveInstructions", { text: " \n", revision })).code, "empty");
});

Deno.test("saving after the file and an agent's copy both changed loses no version", async () => {
  using home = await sharingHome();
  await using page = await serve(home);
  const { revision } = await page.call("instructions");
  home.write(FILE, "From an editor.\n");
  home.write(INSTRUCTION_FILES.cx, "From Codex.\n");
  Deno.utimeSync(home.path(INSTRUCTION_FILES.cx), 1, 1);
  await page.call("saveInstructions", { text: "From the page.\n", revision });
  assertEquals(everywhere(home), ["From the page.\n"]);
  assertEquals((await kept(home)).sort(), ["From Codex.\n", "From an editor.\n"]);
  await home.writesNothing(0, "sync");
});

Deno.test("a credential stays out of the browser and in the file, as do its line ends and BOM", async () => {
  using home = await sharingHome();
  home.write(FILE, `\uFEFFUse ${SECRET} here.\r\npassword: swordfish\r\n`);
  await using page = await serve(home);
  const { text, revision } = await page.call("instructions");
  assertEquals(text, "Use ⟦hidden-1⟧ here.\npassword: ⟦hidden-2⟧\n");
  await page.call("saveInstructions", { text: `First.\n${text}`, revision });
  assertEquals(home.read(FILE), `\uFEFFFirst.\r\nUse ${SECRET} here.\r\npassword: swordfish\r\n`);
});

Deno.test("prose is shown as it is, credentials are not, and every text comes back exactly", () => {
  const placeholders = new Placeholders();
  const prose =
    "Don’t use C++ or XMLHttpRequest — see https://example.com/docs, `deno task test`. 使用2个空格。 $GITHUB_TOKEN";
  assertEquals(placeholders.hide(prose), prose);
  for (
    const line of [
      "API_KEY=abc",
      "mysql -pabc",
      "https://me:abc@example.com",
      "Authorization: Bearer abc",
      "token: abc",
      "**Password:** abc",
    ]
  ) {
    assert(!placeholders.hide(line).includes("abc"), line);
  }
  const tricky = `⟦hidden-1⟧ ⟦hidden-999⟧ ${SECRET} $& token: $1`;
  assertEquals(placeholders.reveal(placeholders.hide(tricky)), tricky);
});
