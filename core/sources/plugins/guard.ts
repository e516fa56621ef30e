// The core trusts an adapter's results. This wrapper earns a plugin that trust, call by call.

import type { Adapter, Layout, Unsupported } from "../../model/adapter.ts";
import { checkDecoded, checkEncoded, checkLayout, isFilled, isListOf, readsBackAs } from "../../model/contract.ts";
import type { Json } from "../../model/json.ts";
import { Failure } from "../../model/problem.ts";
import { textsOf } from "../../model/server.ts";
import { blame, causeOf, conceal, positionOf } from "./blame.ts";
import { settled } from "./toolkit.ts";

/** The adapter, with every throw and malformed result turned into a `Failure` that names `file`. */
export function guard(adapter: Adapter, file: string): Adapter {
  /** `values` are those that the call was given, which no message may repeat. */
  function call<T>(name: string, action: () => T, check: (result: T) => string | undefined, values: string[] = []): T {
    let result: T;
    let fault: string | undefined;
    try {
      result = settled(action());
      fault = check(result);
    } catch (error) {
      throw new Failure(blame(file, `${name} threw: ${conceal(causeOf(error), values)}`, positionOf(error)));
    }
    if (fault) throw new Failure(blame(file, `${name}: ${conceal(fault, values)}`));
    return result;
  }

  function guardText(name: string, action: (text: string) => string): (text: string) => string {
    return (text) => call(name, () => action(text), (result) => isFilled(result) ? undefined : "it must give a string");
  }

  function guardLayout({ servers, memory, ...rest }: Layout): Layout {
    return {
      ...rest,
      servers: servers && { ...servers, nameKey: servers.nameKey && guardText("nameKey", servers.nameKey) },
      memory: memory && { ...memory, projectName: guardText("projectName", memory.projectName) },
    };
  }

  function guardArguments(action: (folder: string) => string[]): (folder: string) => string[] {
    const check = (args: string[]) => isListOf(args, isFilled) ? undefined : "it must give a list of strings";
    return (folder) => call("memoryArgs", () => action(folder), check);
  }

  const { launch, ownedKeys } = adapter;
  const guarded: Adapter = {
    ...adapter,
    launch: launch && { ...launch, memoryArgs: launch.memoryArgs && guardArguments(launch.memoryArgs) },
    locate: (at) => guardLayout(call("locate", () => adapter.locate(at), (layout) => checkLayout(layout, at))),

    encode(server, context) {
      const values = textsOf(server).flat().map((piece) => typeof piece === "string" ? piece : piece.default ?? "");
      const encode = () => adapter.encode(structuredClone(server), context);
      const encoded = call("encode", encode, (result) => checkEncoded(result, ownedKeys), values);
      if ("unsupported" in encoded) return concealReason(encoded, values);
      const decoded = guarded.decode(encoded.entry, context);
      if ("server" in decoded && !readsBackAs(server, decoded.server)) {
        throw new Failure(blame(file, "encode wrote an entry that reads back as another server"));
      }
      return encoded;
    },

    decode(entry, context) {
      const values = stringsIn(entry);
      const decoded = call("decode", () => adapter.decode(structuredClone(entry), context), checkDecoded, values);
      return "unsupported" in decoded ? concealReason(decoded, values) : decoded;
    },
  };
  return guarded;
}

function concealReason(refusal: Unsupported, values: string[]): Unsupported {
  return { ...refusal, unsupported: conceal(refusal.unsupported, values) };
}

function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
