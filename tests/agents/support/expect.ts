import { assert, assertEquals } from "@std/assert";
import type { Sighting } from "./mock_mcp.ts";
import type { Change, Run } from "./sandbox.ts";

/** What a server should receive. Variables and headers that are not listed may be anything. */
export interface Delivery {
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  query?: string;
  /** By lower-case name. */
  headers?: Record<string, string>;
}

/** What the tagged server saw, cut down to the parts that `like` has. Undefined if the agent never greeted it. */
export function delivered({ seen }: Run, tag: string, like: Delivery): Delivery | undefined {
  const sighting = seen.find((one: Sighting) => one.kind !== "model" && one.tag === tag);
  return sighting && pick(sighting, like);
}

function pick(actual: object, like: object): object {
  const values = new Map(Object.entries(actual));
  return Object.fromEntries(
    Object.entries(like).map(([key, wanted]) => {
      const isMap = typeof wanted === "object" && !Array.isArray(wanted);
      return [key, isMap ? pick(values.get(key), wanted) : values.get(key)];
    }),
  );
}

/** Asserts that the agent greeted the tagged server, which received `expected`. */
export function assertDelivered(run: Run, tag: string, expected: Delivery = {}): void {
  const actual = delivered(run, tag, expected);
  assert(actual, `The agent never connected to ${tag}:\n${run.output}`);
  assertEquals(actual, expected, `${tag} did not receive what was declared`);
}

/** Asserts that the agent sent the model this text. */
export function assertPrompted({ seen, output }: Run, text: string): void {
  const found = seen.some((one) => one.kind === "model" && one.body.includes(text));
  assert(found, `The model was never sent "${text}":\n${output}`);
}

/** The names in a plan's rows for one target and status, sorted. */
export function namesWith(changes: Change[], target: string, status: string): string[] {
  return changes.filter((row) => row.target === target && row.status === status).map(({ name }) => name).sort();
}
