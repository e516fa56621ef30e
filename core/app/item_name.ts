import { type Kind, KINDS } from "../model/plan.ts";

/** Tests items against `NAME`, or against `KIND/NAME` where a name alone would be ambiguous. */
export function matcherFor(written: string): (item: { kind: Kind; name: string }) => boolean {
  return ({ kind, name }) =>
    written === name || written === `${kind}/${name}` || (kind === "instructions" && written === kind) ||
    (kind === "memory" && name.endsWith(`/${written}`));
}

export function withoutKind(written: string): { kind?: Kind; name: string } {
  const kind = KINDS.find((kind) => written.startsWith(`${kind}/`));
  return { kind, name: kind ? written.slice(kind.length + 1) : written };
}
