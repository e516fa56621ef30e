import type { ServersLayout } from "../../model/adapter.ts";
import { launchesBridge } from "../../model/bridge.ts";
import { textsByField } from "../../model/fields.ts";
import { type Server, variablesOf } from "../../model/server.ts";
import type { Codec } from "./codec.ts";
import { forwarding, lacksFolder, serverBehind, variablesToForward } from "./launcher.ts";

/** How the bridge would get round what an agent cannot express. Empty unless the routed server would be taken. */
export function bridgeAdvice(codec: Codec, layout: ServersLayout, name: string, refused: Server): string {
  const server = serverBehind(refused) ?? refused;
  if (launchesBridge(server) || lacksFolder(layout, server)) return "";
  const takes = (variables: string[]): boolean => "entry" in codec.encode(name, forwarding(variables));
  if (server === refused && takes(variablesToForward(layout, variablesOf(server)))) {
    return '. With "route": "bridge", it would work';
  }
  // A secret stands only for the end of a variable's or a header's value.
  const remaining = textsByField(server)
    .flatMap(([field, text]) => field === "env" || field === "headers" ? text.slice(0, -1) : text)
    .filter((piece) => typeof piece !== "string");
  return remaining.length < variablesOf(server).length && takes(variablesToForward(layout, remaining))
    ? '. With "route": "bridge" and {"secret": NAME} in place of each variable, it would work'
    : "";
}
