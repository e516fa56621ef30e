// Writes setup.schema.json from the definition that also validates manifests.

import { toJsonSchema } from "@valibot/to-json-schema";
import { manifestSchema } from "../core/sources/schema.ts";
import { DESCRIPTIONS } from "../core/sources/schema_parts.ts";

export function schemaText(): string {
  const { $schema, ...rest } = toJsonSchema(manifestSchema, {
    overrideSchema: ({ valibotSchema, jsonSchema }) => ({
      ...jsonSchema,
      description: DESCRIPTIONS.get(valibotSchema),
    }),
  });
  return `${JSON.stringify({ $schema, title: "AgentBridge manifest", ...rest }, null, 2)}\n`;
}

if (import.meta.main) Deno.writeTextFileSync(new URL("../setup.schema.json", import.meta.url), schemaText());
