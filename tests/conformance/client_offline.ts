// Running a command where loopback is all there is to reach.

import { DELIMITER } from "@std/path";
import { installNode } from "../../scripts/tools.ts";

const PATH = [await installNode(), "/usr/sbin", "/usr/bin", "/sbin", "/bin"].join(DELIMITER);

export async function runOffline(home, command, env = {}) {
  const namespaces = Deno.uid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const { code, stdout, stderr } = await new Deno.Command("unshare", {
    args: [...namespaces, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command],
    cwd: home.dir,
    clearEnv: true,
    env: { ...home.childEnv(), PATH, NO_COLOR: "1", ...env },
  }).output();
  return { code, text: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}
