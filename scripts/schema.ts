// Writes setup.schema.json from the definition that also validates manifests.

import { toJsonSchema } from "@valibot/to-json-schema";
import { manifestSchema } from "../core/sources/schema.ts";

export function schemaText(): string {
  const { $schema, ...rest } = toJsonSchema(manifestSchema);
  return `${JSON.stringify({ $schema, title: "AgentBridge manifest", ...rest }, null, 2)}\n`;
}

if (import.meta.main) Deno.writeTextFileSync(new URL("../setup.schema.json", import.meta.url), schemaText());
