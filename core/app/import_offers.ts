import { attempt, describeProblem, Failure } from "../model/problem.ts";
import { type Board, type Context, type Place, warn } from "../plan/board.ts";
import { isUnsupported } from "../plan/gather.ts";

export interface Offer<V> {
  place: Place<V>;
  value: V;
}

/** Each agent's version of the items that are not ours there, or that have changed there. */
export function offersOn<V>(
  context: Context,
  { library, places }: Board<V>,
  onUnreadable: (name: string, place: Place<V>, reason: string) => void,
): Map<string, Offer<V>[]> {
  const offers = new Map<string, Offer<V>[]>();
  for (const place of places.filter(({ targets }) => targets.length > 0)) {
    if (place.problem) warn(context, `${place.problem.where} is left out: ${place.problem.message}.`);
    for (const name of place.names) {
      const item = library.items.get(name);
      const record = context.ledger.slots(place.key)[name];
      if (item?.shared === false || library.extraNames?.includes(name) && !item) continue;
      const value = attempt(() => place.read(name));
      if (value instanceof Failure || isUnsupported(value)) {
        const reason = value instanceof Failure ? describeProblem(value.problems[0]) : value.unsupported;
        // A skills folder may hold other things, but every entry among the servers is meant as one.
        if (!item && (value instanceof Failure || library.kind === "mcp")) onUnreadable(name, place, reason);
        continue;
      }
      const print = library.print(value);
      const isInStep = item && (print === library.print(item.value) || print === record?.base);
      const lostItsSource = record?.lapsed || (record?.shared && library.shared?.condition === "missing");
      if (!isInStep && (item || record?.base === undefined || lostItsSource)) {
        offers.set(name, [...offers.get(name) ?? [], { place, value }]);
      }
    }
  }
  return offers;
}
