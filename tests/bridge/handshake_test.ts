import { assertEquals } from "@std/assert";
import { Home, MANIFEST } from "../support/home.ts";
import { connect, said, toy } from "./support/bridge.ts";

Deno.test("a modern client reaches a legacy server that ignores its greeting, and a modern one that is slow to start", async () => {
  using home = new Home();
  const mcpServers = { deaf: toy({ onUnknown: "ignore" }), slow: toy({ era: "modern", gate: home.path("gate") }) };
  home.write(MANIFEST, { version: 1, mcpServers });
  await using client = await connect(home, [], { era: "modern" });
  const slow = client.via("slow", "state");
  // By now the bridge has lost patience with both, and has tried the handshake.
  assertEquals(said(await client.via("deaf", "state")).era, "legacy");
  home.write("gate", "");
  assertEquals(said(await slow).era, "modern");
});

Deno.test("a program that exits on the modern greeting is started again as legacy, and that is remembered", async () => {
  using home = new Home();
  home.write(MANIFEST, { version: 1, mcpServers: { toy: toy({ onUnknown: "exit", starts: home.path("starts") }) } });
  for (const startsSoFar of [2, 3]) {
    await using client = await connect(home, ["--server", "toy"], { era: "modern" });
    assertEquals((await client.fields("state")).era, "legacy");
    assertEquals(home.read("starts").trim().split("\n").length, startsSoFar);
  }
});
