import type { JsonObject } from "../../model/json.ts";
import { messageOf } from "../../model/problem.ts";
import { objectOf, toolError } from "../protocol/messages.ts";
import type { Call } from "../protocol/service.ts";
import type { Tool } from "../upstream/link.ts";

/** A tool that the gateway offers. */
export interface GatewayTool {
  definition: Tool;
  serve(call: Call): void;
}

/** A tool whose result is the fields that `run` gives. What it throws is an error for the model to read. */
export function toolOf(
  definition: Tool,
  run: (args: JsonObject, call: Call) => JsonObject | Promise<JsonObject>,
): GatewayTool {
  async function serve(call: Call): Promise<void> {
    try {
      const fields = await run(objectOf(call.params.arguments), call);
      call.reply({ result: { content: [{ type: "text", text: JSON.stringify(fields) }], structuredContent: fields } });
    } catch (error) {
      call.reply(toolError(messageOf(error)));
    }
  }
  return { definition, serve };
}
