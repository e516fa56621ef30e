// A result may come from a server of either era, and is put here into the form that its client expects.

import { isObject, type Json, type JsonObject } from "../../model/json.ts";
import { CODE, objectOf, type Outcome } from "../protocol/messages.ts";
import type { Era } from "../protocol/revisions.ts";

const CACHEABLE = /\/(list|read|discover)$|^skills\/get$/;
const LEGACY_NO_RESOURCE = -32002;

/** The outcome of `method`, for a client of this era. */
export function shapeFor(era: Era, method: string, outcome: Outcome): Outcome {
  const { result, error } = outcome;
  if (era === "legacy") return result?.resultType || method === "tools/list" && result ? forLegacy(result) : outcome;
  if (error) return error.code === LEGACY_NO_RESOURCE ? { error: { ...error, code: CODE.invalidParams } } : outcome;
  if (result.resultType) return outcome;
  const caching = CACHEABLE.test(method) ? { ttlMs: 0, cacheScope: "private" } : undefined;
  const tools = toolsWithout(result, "execution", () => true);
  return { result: { resultType: "complete", ...caching, ...result, ...tools } };
}

/** Legacy clients take only objects as structured output, and refuse a whole list over one other schema. */
function forLegacy({ resultType: _, ...result }: JsonObject): Outcome {
  const { structuredContent, content } = result;
  if (structuredContent !== undefined && !isObject(structuredContent)) {
    result.structuredContent = { result: structuredContent };
    const blocks = Array.isArray(content) ? content : [];
    const hasText = blocks.some((block) => objectOf(block).type === "text");
    if (!hasText) result.content = [...blocks, { type: "text", text: JSON.stringify(structuredContent) }];
  }
  const tools = toolsWithout(result, "outputSchema", (schema) => objectOf(schema).type !== "object");
  return { result: { ...result, ...tools } };
}

/** A list may hold thousands of tools, so only those that lose `key` are copied. */
function toolsWithout({ tools }: JsonObject, key: string, isUnfit: (value: Json) => boolean): JsonObject | undefined {
  function fitted(tool: Json): Json {
    if (!isObject(tool) || tool[key] === undefined || !isUnfit(tool[key])) return tool;
    const { [key]: _, ...rest } = tool;
    return rest;
  }
  return Array.isArray(tools) ? { tools: tools.map(fitted) } : undefined;
}
