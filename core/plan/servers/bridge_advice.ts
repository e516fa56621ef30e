import { launchesBridge } from "../../model/bridge.ts";
import { type Server, type Text, variablesOf } from "../../model/server.ts";
import type { Codec } from "./codec.ts";

/** How the bridge would get round what an agent cannot express. It cannot change a server's name. */
export function bridgeAdvice(codec: Codec, name: string, server: Server): string {
  const takes = (env: Record<string, Text>) =>
    "entry" in codec.encode(name, { transport: "stdio", command: ["agb"], args: [], env });
  if (!takes({})) return "";
  const needsVariables = variablesOf(server).some((variable) => variable.default === undefined);
  if (needsVariables && !takes({ NAME: [{ env: "NAME" }] })) {
    return '. With "route": "bridge" and {"secret": NAME} in place of each variable, it would work';
  }
  return launchesBridge(server) ? "" : '. With "route": "bridge", it would work';
}
