// A config or folder may move behind a link, as when it joins the user's dotfiles. Its place then has another key.

import { attempt } from "../model/problem.ts";
import type { Context, Library, Place } from "./board.ts";
import { presentKey } from "./places.ts";

/** Carries over the records of what arrived unchanged. The link may lead to another file, so the rest are dropped. */
export function followMoves<V>({ ledger, workspace }: Context, library: Library<V>, places: Place<V>[]): void {
  // Memory folders have keys of their own kind, and may be thousands.
  if (library.kind === "memory") return;
  for (const key of ledger.placeKeys()) {
    const { kind, agent } = ledger.facts(key);
    const alike = places.filter(({ role }) => kind === (role ?? library.kind));
    if (alike.length === 0 || alike.some((place) => place.key === key)) continue;
    const present = presentKey(workspace, key);
    const place = alike.find(({ key, problem }) => key === present && !problem);
    if (!place) continue;
    for (const [name, record] of Object.entries(ledger.slots(key))) {
      ledger.set([key, name], undefined);
      const base = record?.base;
      if (base === undefined || ledger.slots(present)[name]?.base !== undefined) continue;
      if (attempt(() => place.observe({ name, base, record }, library.items.get(name)?.value, base)) !== base) continue;
      ledger.addFacts(present, { kind, agent });
      ledger.set([present, name], record);
    }
  }
}
