import type { Kind } from "../model/plan.ts";

/** Tests items against `NAME`, or against `KIND/NAME` where a name alone would be ambiguous. */
export function matcherFor(written: string): (item: { kind: Kind; name: string }) => boolean {
  return ({ kind, name }) =>
    written === name || written === `${kind}/${name}` || (kind === "instructions" && written === kind) ||
    (kind === "memory" && name.endsWith(`/${written}`));
}
