// Some agents merge an account's or a project's servers over the default account's, even inside one entry, and no
// entry can take a header away again. So two entries with one name stand together only if nothing passes between them.

import { isObject, type Json, sameValue } from "../../../model/json.ts";
import { merged } from "../../../model/merged.ts";
import type { EditStep } from "../../../model/plan.ts";
import { attempt, Failure } from "../../../model/problem.ts";
import type { Server } from "../../../model/server.ts";
import type { Target } from "../../../model/target.ts";
import { type Board, type Context, isSelected, type Place } from "../../board.ts";
import { createJudge } from "../../judge.ts";
import { prepareMasks } from "./masks.ts";
import { type Decode, lentKeys } from "./merge.ts";
import { entryIn, entryOver, type Layer, type Stack, stackOf } from "./stack.ts";

/** Keeps the servers of `targets`, which need not be in the profile, apart from those beneath them. */
export function keepApart(targets: Target[], context: Context, board: Board<Server>): void {
  const { workspace, ledger, selected } = context;
  const places = new Map(
    board.places.filter((place) => !selected || place.targets.some(({ name }) => isSelected(context, name)))
      .map((place) => [place.key, place]),
  );
  const writers = new Map([...places].map(([key, { write }]) => [key, write]));
  const judge = createJudge(board, context);

  /** The entry that writing a server would leave in a layer. */
  function written({ key }: Layer, name: string, server: Server): Json | undefined {
    const steps = attempt(() => writers.get(key)!(name, server));
    return steps instanceof Failure ? undefined : (steps[0] as EditStep).entries[0].after;
  }

  /** The entry that this plan will leave in a layer. */
  function expected(layer: Layer, name: string): Json | undefined {
    const [place, record] = [places.get(layer.key), ledger.slots(layer.key)[name]];
    if (!place || record?.awaits?.length) return entryIn(layer, name);
    const { decision, value } = judge(
      { place, name, record, base: record?.base },
      board.library.items.get(name),
      false,
    );
    if (decision === "remove") return undefined;
    return (decision === "add" || decision === "update") && written(layer, name, value!) || entryIn(layer, name);
  }

  function decoderFor({ adapter }: Target, name: string): Decode {
    return (entry) => {
      const decoded = isObject(entry) && adapter.decode(entry, { name, os: workspace.environment.os });
      return decoded && "server" in decoded ? decoded.server : undefined;
    };
  }

  function lent({ target, beneath }: Stack, name: string, lower: Json | undefined, upper: Json | undefined): string {
    if (!isObject(lower) || !isObject(upper)) return "";
    const decode = decoderFor(target, name);
    // A project may name a server that the user has, who then gets their own.
    if (context.profile.project && decode(lower) && sameValue(decode(lower), decode(merged(lower, upper)!))) return "";
    return lentKeys(lower, upper, decode, beneath.loginKeys).join(", ");
  }

  function refuseToBorrow(stack: Stack, layer: Layer, place: Place<Server>): void {
    const { want } = place;
    place.want = (name, server, shared) => {
      const wanted = want(name, server, shared);
      const lower = typeof wanted === "string" ? entryOver(stack.lower, (one) => expected(one, name)) : undefined;
      const keys = lower && lent(stack, name, lower, written(layer, name, server));
      if (!keys) return wanted;
      const cause = `it would also get ${keys} from the default account's server of this name`;
      return { unsupported: `${cause}. Give it another name here, or a value of its own for each` };
    };
  }

  /** For an account's entry that this plan leaves as it is. */
  function refuseToLend(stack: Stack, layer: Layer, place: Place<Server>): void {
    const { write } = place;
    const { name: account, adapter } = stack.target;
    place.write = (name, server) => {
      const upper = entryOver(stack.own, (one) => expected(one, name));
      const keys = lent(stack, name, written(layer, name, server), upper);
      if (!keys) return write(name, server);
      const message = `${adapter.name} would also give its ${keys} to the server of this name in ${account}`;
      const isLeftOut = selected && !selected.has(account) && context.profile.targets.includes(stack.target);
      const remedy = isLeftOut ? `Sync ${account} too.` : "Give one of the two another name.";
      throw new Failure({ code: "layer-clash", where: stack.main.file.path, message, remedy });
    };
  }

  for (const stack of targets.map((target) => stackOf(workspace, target))) {
    for (const layer of stack.own) if (places.has(layer.key)) refuseToBorrow(stack, layer, places.get(layer.key)!);
    for (const layer of stack.lower) if (places.has(layer.key)) refuseToLend(stack, layer, places.get(layer.key)!);
    const place = places.get(stack.main.key);
    if (!stack.beneath.off || !place?.targets.length || place.problem) continue;
    const { finish } = board;
    const planMasks = prepareMasks(context, board.library, stack);
    board.finish = () => {
      finish?.();
      // A file that cannot be read has made conflicts of the rows that depend on it.
      attempt(planMasks);
    };
  }
}
