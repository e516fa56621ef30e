import { readSkillDocument } from "../../formats/front_matter.ts";
import { child, readText } from "../../host/files.ts";
import type { Kind } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { MASK, maskServer } from "../../model/secrets.ts";
import { formatText, type Server } from "../../model/server.ts";
import type { Context } from "../../plan/board.ts";
import { describeServer } from "../../plan/servers/describe.ts";
import { waysOut, wayToShare } from "../../plan/ways_out.ts";
import { hideCredentials } from "../hidden_words.ts";
import type { Listed, takeInventory } from "../list.ts";
import { isSwitchedOn } from "../switch_item.ts";

export interface Cell extends Pick<Listed, "target" | "status" | "path" | "reason"> {
  /** The position of its switch, if it has one. */
  on?: boolean;
  /** `resolve` can settle it. The reason then names no command. */
  canResolve?: boolean;
}

export interface Row {
  kind: Kind;
  name: string;
  /** Where it is declared. Missing when only agents have it. */
  source?: "shared" | "profile";
  /** A server's masked command line or address, or a skill's description. */
  summary?: string;
  /** All of a server's fields, masked. */
  fields?: string[];
  cells: Cell[];
}

type Inventory = Awaited<ReturnType<typeof takeInventory>>;

export function rowsOf(context: Context, { items, servers, skills }: Inventory): Row[] {
  const { profile } = context;
  const groups = Map.groupBy(items, ({ kind, name }) => `${kind}/${name}`);
  // An item that no target takes has no row in the plan.
  const named = new Map<string, { kind: Kind; name: string }>([...groups].map(([key, [first]]) => [key, first]));
  for (const { kind, items, invalid } of [servers, skills]) {
    for (const name of [...items.keys(), ...invalid?.keys() ?? []]) named.set(`${kind}/${name}`, { kind, name });
  }

  return [...named].map(([key, { kind, name }]): Row => {
    const listed = groups.get(key) ?? [];
    const row: Row = { kind, name, cells: listed.map((one) => cellOf(context, one, listed)) };
    if (kind !== "mcp" && kind !== "skill") return row;
    const library = kind === "mcp" ? servers : skills;
    const item = library.items.get(name);
    if (item || library.invalid?.has(name)) row.source = item?.shared === false ? "profile" : "shared";
    for (const cell of profile.project ? [] : row.cells) {
      if (!profile.targets.some((target) => target.name === cell.target)) continue;
      cell.on = isSwitchedOn<unknown>(profile, library, name, cell.target);
    }
    if (kind === "skill") {
      return { ...row, summary: descriptionIn(skills.items.get(name)?.value.from ?? listed[0]?.path) };
    }
    const server = servers.items.get(name)?.value;
    return server ? { ...row, summary: oneLine(server), fields: describeServer(server) } : row;
  });
}

function cellOf(context: Context, { target, kind, name, status, path, reason }: Listed, row: Listed[]): Cell {
  if (status === "shared") {
    const covering = row.find((other) => other.path === path && other.status !== "shared");
    if (covering) reason = `it reads the same place as ${covering.target}`;
  }
  if (status !== "conflict" && status !== "held") return { target, status, path, reason };
  const advice = status === "held" ? `. ${wayToShare(context, name)}` : `\n${waysOut(context, kind, name, target)}`;
  if (!reason?.endsWith(advice)) return { target, status, path, reason };
  return { target, status, path, reason: reason.slice(0, -advice.length), canResolve: true };
}

function oneLine(server: Server): string {
  const masked = maskServer(server);
  return (masked.transport === "stdio" ? [masked.command, ...masked.args] : [masked.url]).map(formatText).join(" ");
}

function descriptionIn(folder: string | undefined): string | undefined {
  const text = folder && attempt(() => readText(child(folder, "SKILL.md")));
  if (!text || text instanceof Failure) return undefined;
  const { description } = readSkillDocument(text).fields;
  return typeof description === "string" ? hideCredentials(description, () => MASK) : undefined;
}
