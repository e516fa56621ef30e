import { type Environment, expandPath } from "../host/environment.ts";
import { child, listFolder, realPath, statOf } from "../host/files.ts";
import { dirname, join } from "../model/paths.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Server } from "../model/server.ts";
import type { BrokenTarget, Target } from "../model/target.ts";
import { declareOptions } from "./bridge_options.ts";
import type { Declaration } from "./profile_servers.ts";
import { Findings, type KeyPath, type Manifest } from "./manifest.ts";
import type { ProfileData, ServerFields, SkillFields } from "./schema.ts";
import { declareServer } from "./server_fields.ts";
import { findTarget, isUsable, listTargets, type Targets } from "./targets.ts";

/** A profile with its names and paths resolved and checked. */
export interface Profile {
  name: string;
  manifest: Manifest;
  targets: Target[];
  broken: BrokenTarget[];
  /** The real path of the shared folder. */
  shared?: string;
  /** Where the shared items are. */
  sources?: { servers: string; skills: string; instructions?: string };
  /** Set when this stands for a project, whose folder is then the shared one. */
  project?: string;
  copies: boolean;
  servers: Map<string, Declaration>;
  skills: Map<string, { path: string; enabled?: boolean }>;
  /** By target, then by item. */
  serverOverrides: Map<string, Map<string, ServerFields>>;
  skillOverrides: Map<string, Map<string, SkillFields>>;
  memory?: { accounts: Target[]; copies: boolean };
  resolvePath(path: string): string;
}

export function profilesOf(manifest: Manifest): Record<string, ProfileData> {
  return manifest.data.setup?.profiles ?? {};
}

/** The profile that was named, else the only one, else the only one that lists `target`. */
export function pickProfile(manifest: Manifest, named?: string, target?: string): string {
  const profiles = profilesOf(manifest);
  const all = Object.keys(profiles);
  const fitting = named !== undefined
    ? all.filter((name) => name === named)
    : all.filter((name) => all.length === 1 || !target || profiles[name].targets.includes(target));
  if (fitting.length === 1) return fitting[0];
  const [message, remedy] = all.length === 0
    ? ["it has no profile", "Make one:  agb init\nOr start from an example:  agb setup --example"]
    : [
      named === undefined ? "it has several profiles" : `it has no profile "${named}"`,
      `Choose one with --profile: ${all.join(", ")}`,
    ];
  throw new Failure({ code: "no-profile", where: manifest.path, message, remedy });
}

export function resolveProfile(environment: Environment, manifest: Manifest, known: Targets, name: string): Profile {
  const data = profilesOf(manifest)[name];
  const at = ["setup", "profiles", name];
  const findings = new Findings(manifest);
  const folder = realPath(dirname(manifest.path));
  const resolvePath = (path: string): string => expandPath(environment, folder, path);

  function targetsNamed(names: string[], path: KeyPath): (Target | BrokenTarget)[] {
    const found = names.flatMap((written, index) => {
      const target = findTarget(known, written);
      if (!target) findings.add([...path, index], `names "${written}", which is not a target`, listTargets(known));
      return target ?? [];
    });
    return [...new Set(found)];
  }

  function checkServer(
    fields: ServerFields,
    base: Declaration | undefined,
    holder: KeyPath,
    item: string,
  ): Declaration | undefined {
    const server = declareServer(fields, base?.server, resolvePath);
    const options = "mistake" in server ? server : declareOptions(fields, server.transport === "stdio");
    if ("mistake" in options) findings.add([...holder, "mcps", item, options.key], options.mistake);
    else return { server: server as Server, options, enabled: fields.enabled ?? true };
  }

  function checkSkill<T extends SkillFields>(fields: T, holder: KeyPath, item: string): T {
    if (!fields.path) return fields;
    const source = resolvePath(fields.path);
    const flaw = fields.enabled === false ? undefined : whyNotASkill(source);
    if (flaw) {
      findings.add(
        [...holder, "skills", item, "path"],
        `leads to ${source}, which ${flaw}`,
        "Name a folder with a SKILL.md.",
      );
    }
    return { ...fields, path: source };
  }

  const targets = targetsNamed(data.targets, [...at, "targets"]);
  const shared = data.shared && realPath(resolvePath(data.shared));
  const profile: Profile = {
    name,
    manifest,
    targets: targets.filter(isUsable),
    broken: targets.filter((target) => "problem" in target),
    shared,
    sources: shared
      ? { servers: join(shared, "mcp.json"), skills: join(shared, "skills"), instructions: join(shared, "AGENTS.md") }
      : undefined,
    copies: data.links === "copy",
    servers: new Map(),
    skills: new Map(),
    serverOverrides: new Map(),
    skillOverrides: new Map(),
    resolvePath,
  };
  for (const item in data.mcps) {
    const server = checkServer(data.mcps[item], undefined, at, item);
    if (server) profile.servers.set(item, server);
  }
  for (const item in data.skills) profile.skills.set(item, checkSkill(data.skills[item], at, item));
  findings.throwIfAny();

  for (const [written, { mcps = {}, skills = {} }] of Object.entries(data.overrides ?? {})) {
    const path = [...at, "overrides", written];
    const target = findTarget(known, written);
    if (!target) findings.add(path, "is not a target", listTargets(known));
    // With a shared folder, an override may be for an item that comes and goes there.
    const checkDeclared = (key: string, item: string, declared: Map<string, unknown>): void => {
      if (profile.shared || declared.has(item)) return;
      findings.add(
        [...path, key, item],
        "is not in the profile",
        `It has: ${[...declared.keys()].join(", ") || "none"}`,
      );
    };
    for (const [item, fields] of Object.entries(mcps)) {
      const base = profile.servers.get(item);
      if (base || (fields.transport && !profile.shared)) checkServer(fields, base, path, item);
      else checkDeclared("mcps", item, profile.servers);
    }
    const skillOverrides = Object.entries(skills).map(([item, fields]) => {
      if (!fields.path) checkDeclared("skills", item, profile.skills);
      return [item, checkSkill(fields, path, item)] as const;
    });
    profile.serverOverrides.set(target?.name ?? written, new Map(Object.entries(mcps)));
    profile.skillOverrides.set(target?.name ?? written, new Map(skillOverrides));
  }

  if (data.memory) {
    const accounts = targetsNamed(data.memory.share, [...at, "memory", "share"]).filter(isUsable);
    for (const { name } of accounts.filter(({ layout }) => !layout.memory)) {
      findings.add([...at, "memory", "share"], `names "${name}", which has no memory folders`, "List Claude accounts.");
    }
    profile.memory = { accounts, copies: (data.memory.mode ?? data.links) === "copy" };
  }
  findings.throwIfAny();
  return profile;
}

/** Completes the sentence "the path leads to FOLDER, which …". */
export function whyNotASkill(folder: string): string | undefined {
  const file = attempt(() => statOf(child(folder, "SKILL.md")));
  if (!(file instanceof Failure) && file?.isFile) return undefined;
  if (!statOf(folder)?.isDirectory) return statOf(folder) ? "is not a folder" : "does not exist";
  const alike = listFolder(folder)?.find(({ name }) => name !== "SKILL.md" && name.toLowerCase() === "skill.md");
  return alike ? `has "${alike.name}" where agents need the spelling SKILL.md` : "has no SKILL.md";
}
