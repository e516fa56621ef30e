import { assertEquals } from "@std/assert";
import { Home } from "../support/home.ts";

Deno.test("a memory keeps its age when it is merged, when the store moves, and when links become copies", async () => {
  const fact = "projects/app/memory/fact.md";
  using home = new Home({ [`work/${fact}`]: "A fact.\n" });
  const written = new Date("2020-02-02T02:02:02Z");
  Deno.utimeSync(home.path("work", fact), written, written);
  const accounts = { work: { agent: "claude", home: "~/work" } };
  for (
    const memory of [{ share: ["cc", "work"] }, { share: ["work", "cc"] }, { share: ["work", "cc"], mode: "copy" }]
  ) {
    home.profile({ targets: ["cc", "work"], memory }, { accounts });
    await home.sync();
    for (const account of [".claude", "work"]) assertEquals(Deno.statSync(home.path(account, fact)).mtime, written);
  }
});
