// JSON-RPC, with no more checking than it takes to route a message.

import { isObject, type Json, type JsonObject } from "../../model/json.ts";

export type Id = string | number;
export type RpcError = { code: number; message: string; data?: Json };
export type Failed = { result?: undefined; error: RpcError };

/** How a request ended. */
export type Outcome = { result: JsonObject; error?: undefined } | Failed;

/** A request has a method and an id, a notification only a method, and a reply only an id. */
export interface Message {
  jsonrpc: "2.0";
  id?: Id | null;
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: RpcError;
}

export const CODE = {
  parse: -32700,
  invalidRequest: -32600,
  noMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

/** The outcome of a request that has nothing to say. */
export const DONE: Outcome = { result: {} };

/** An error as an outcome. */
export function failed(code: number, message: string, data?: Json): Failed {
  return { error: data === undefined ? { code, message } : { code, message, data } };
}

/** The answer to a method that is not served. */
export function noMethod(method: string): Failed {
  return failed(CODE.noMethod, `Method not found: ${method}`);
}

/** A tool's failure, which is a result so that the model reads it. */
export function toolError(text: string): Outcome {
  return { result: { content: [{ type: "text", text }], isError: true } };
}

/** The message that answers request `id`. */
export function replyTo(id: Id | null, { result, error }: Outcome): Message {
  return error ? { jsonrpc: "2.0", id, error } : { jsonrpc: "2.0", id, result };
}

/** What a reply says. */
export function outcomeOf({ result, error }: Message): Outcome {
  if (isObject(error)) return { error };
  return isObject(result) ? { result } : failed(CODE.internal, "The reply has neither a result nor an error");
}

/** A value if it is an object, and otherwise an empty one. */
export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };

/** A 64-bit id in a tool's arguments or result must not be rounded on its way through. */
function keepDigits(_key: string, value: unknown, context?: { source: string }): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? rawJSON(context!.source) : value;
}

/** Whether `JSON.parse` might round a number in this text. */
export function hasLongInteger(text: string): boolean {
  return LONG_INTEGER.test(text);
}

/** One message, or why the text is not one. */
export function parseMessage(text: string): Message | Failed & { jsonrpc?: undefined } {
  let value: unknown;
  try {
    value = hasLongInteger(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
  } catch {
    return failed(CODE.parse, "The message is not valid JSON");
  }
  if (Array.isArray(value)) {
    return failed(CODE.invalidRequest, "Batches are not supported. Send one message at a time.");
  }
  return isMessage(value) ? value : failed(CODE.invalidRequest, "The message is not JSON-RPC 2.0");
}

function isMessage(value: unknown): value is Message {
  if (!isObject(value) || value.jsonrpc !== "2.0") return false;
  const { id, method, params } = value;
  const hasId = typeof id === "number" || typeof id === "string";
  if (method === undefined) return hasId || "error" in value;
  return typeof method === "string" && (hasId || id === undefined) && (params === undefined || isObject(params));
}
