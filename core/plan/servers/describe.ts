import { toDialect } from "../../model/claude_dialect.ts";
import { isObject } from "../../model/json.ts";
import { maskServer } from "../../model/secrets.ts";
import type { Server } from "../../model/server.ts";

/**
 * A server for people to read, one field to a line, with suspect values masked. `showsProgram` is for deciding on
 * trust, where a mask must not hide what would run.
 */
export function describeServer(server: Server, { showsProgram = false } = {}): string[] {
  const result = toDialect(maskServer(server, showsProgram));
  if ("unsupported" in result) return [`(${result.unsupported})`];
  // Sorted, or a diff would show variables in another order as a change.
  return Object.entries(result.entry).flatMap(([key, value]) =>
    isObject(value)
      ? Object.keys(value).sort().map((name) => `${key}.${name}: ${JSON.stringify(value[name])}`)
      : [`${key}: ${JSON.stringify(value)}`]
  );
}
