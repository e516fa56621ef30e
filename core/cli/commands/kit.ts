import { join } from "@std/path";
import { addPlatform, initKit } from "../../app/kit.ts";
import { EXIT, type Invocation } from "../command.ts";

export async function init({ args: [dir], session, terminal }: Invocation): Promise<number> {
  const { kit, platform, applied } = await initKit(session, dir);
  const launcher = join(kit, platform.startsWith("windows") ? "agb.cmd" : "agb");
  const next = `Put what the agents share in ${join(kit, "data", "shared")}, then: ${launcher} run cc`;
  terminal.out(applied ? `The kit is ready, with the program for ${platform}.\n${next}` : "Nothing was written.");
  return EXIT.ok;
}

export function add({ args: [file], flags, session, terminal }: Invocation): number {
  const { kit, platform, applied } = addPlatform(session, file, flags.kit);
  terminal.out(applied ? `${kit} now runs on ${platform} too.` : "Nothing was written.");
  return EXIT.ok;
}
