// The servers that each agent really has, read from its own files.

import { loadValues } from "../../host/config_file.ts";
import type { Environment } from "../../host/environment.ts";
import { readText, realPath } from "../../host/files.ts";
import type { ServersLayout, Unsupported } from "../../model/adapter.ts";
import { alteredVariables } from "../../model/expansion.ts";
import { isObject, type Json, type JsonObject, sameValue, valueAt } from "../../model/json.ts";
import { merged } from "../../model/merged.ts";
import type { Problem } from "../../model/problem.ts";
import type { Server } from "../../model/server.ts";
import type { Target } from "../../model/target.ts";
import { mainFile } from "../../plan/servers/board.ts";
import { createCodec } from "../../plan/servers/codec.ts";
import { locate } from "../../sources/targets.ts";
import { type Finding, finding, type Level, orReport, type Subject } from "./finding.ts";

/** One map of servers, as it is written. */
export interface Section {
  target: string;
  file: string;
  at: string[];
  entries: JsonObject;
}

/** A server that an agent has. `local` is the user's own, for the project only. */
export interface Installed {
  target: string;
  name: string;
  file: string;
  server: Server;
  scope: "user" | "local" | "project";
  /** By the agent's own switch. */
  isOff: boolean;
  /** The agent writes SSE like HTTP, and finds the transport by trying. */
  mayBeSse: boolean;
}

export interface Survey {
  sections: Section[];
  installed: Installed[];
  findings: Finding[];
}

/** One layout of one target, and where to put what is found in it. */
interface Reading {
  environment: Environment;
  target: Target;
  layout: ServersLayout;
  scope: Installed["scope"];
  survey: Survey;
}

/** An entry as the agent sees it, with its files merged. */
interface Merged {
  name: string;
  file: string;
  entry: Json;
}

export function surveyServers({ workspace: { environment }, targets, profile, project }: Subject): Survey {
  const survey: Survey = { sections: [], installed: [], findings: [] };
  for (const target of targets) {
    const reporting = <T>(action: () => T): T | undefined => orReport(survey.findings, [target.name], action);
    const read = (layout: ServersLayout | undefined, scope: Installed["scope"]): void =>
      reporting(() => layout && readLayout({ environment, target, layout, scope, survey }));
    const user = target.layout.servers;
    if (profile) read(user, "user");
    if (!project) continue;
    if (user?.projectsAt) {
      const at = [...user.projectsAt, project.replaceAll("\\", "/"), ...user.at];
      read({ ...user, at, alsoAt: undefined, ignoredPlaces: [] }, "local");
    }
    read(reporting(() => locate(environment, target.adapter, { project }))?.servers, "project");
  }
  return survey;
}

function report({ survey, target }: Reading, level: Level, problem: Problem & { name?: string }): void {
  survey.findings.push(finding(level, [target.name], problem));
}

function readLayout(reading: Reading): void {
  const { environment: { os }, target: { adapter, name: target }, layout, scope, survey } = reading;
  const { alsoReads = [] } = layout;
  const main = realPath(mainFile(layout));
  const files = new Map([...alsoReads.map(realPath), main].map((path) => [path, loadValues(path, layout.format)]));
  checkFiles(reading, main, files);
  const entries = mergeEntries(reading, files);
  const codec = createCodec(adapter, layout, {
    os,
    settings: layout.settings ? loadValues(layout.settings, "jsonc") : undefined,
  });
  for (const found of entries) {
    const { name, file, entry } = found;
    // Where files are merged, an entry may only adjust a server that is defined in another scope.
    if (alsoReads.length > 0 && isObject(entry) && !adapter.ownedKeys.some((key) => key in entry)) continue;
    const decoded = codec.decode(name, entry);
    if ("unsupported" in decoded) {
      reportUndecodable(reading, found, decoded);
      continue;
    }
    const { server, disabled: isOff = false } = decoded;
    const mayBeSse = server.transport === "http" &&
      sameValue(codec.encode(name, server), codec.encode(name, { ...server, transport: "sse" }));
    survey.installed.push({ target, name, file, server, scope, isOff, mayBeSse });
    if (!isOff) checkEntry(reading, found, server);
  }
}

function checkFiles(reading: Reading, main: string, files: Map<string, JsonObject>): void {
  const { format, at, rejectsBom, ignoredPlaces = [] } = reading.layout;
  if (rejectsBom && readText(main)?.startsWith("\uFEFF")) {
    const message = "it starts with a byte order mark, which some versions of the agent reject";
    report(reading, "warn", { code: "bom", where: main, message, remedy: "Save it as UTF-8 without one." });
  }
  for (const { file, at: wrong } of ignoredPlaces) {
    for (const [where, value] of file ? [[file, loadValues(realPath(file), format)] as const] : files) {
      if (Object.keys(valueAt(value, wrong) ?? {}).length === 0) continue;
      const message = `the servers under "${wrong.join(".")}" are never read`;
      const remedy = `Move them under "${at.join(".")}" in ${main}.`;
      report(reading, "fail", { code: "ignored-servers", where, message, remedy });
    }
  }
}

/** Of two files, the earlier one overrides the later. */
function mergeEntries(reading: Reading, files: Map<string, JsonObject>): Merged[] {
  const { layout: { at, alsoAt }, target, survey } = reading;
  const byName = new Map<string, Merged>();
  for (const [file, value] of [...files].reverse()) {
    for (const keys of alsoAt ? [at, alsoAt] : [at]) {
      const entries = valueAt(value, keys) ?? {};
      if (!isObject(entries)) {
        const message = `"${keys.join(".")}" does not hold a map of servers`;
        report(reading, "fail", { code: "invalid", where: file, message, remedy: "Correct or remove that key." });
        continue;
      }
      if (keys === at) survey.sections.push({ target: target.name, file, at, entries });
      for (const [name, entry] of Object.entries(entries)) {
        if (sameValue([...keys, name], alsoAt)) continue;
        byName.set(name, { name, file, entry: merged(byName.get(name)?.entry, entry)! });
      }
    }
  }
  return [...byName.values()];
}

function reportUndecodable(reading: Reading, { name, file: where, entry }: Merged, why: Unsupported): void {
  const [level, code, verdict, remedy] = why.malformed || !isObject(entry)
    ? ["fail", "malformed-server", "is malformed", "Correct or remove the entry."] as const
    : ["warn", "unchecked-server", "cannot be checked", "Try it in the agent itself."] as const;
  report(reading, level, { code, name, where, message: `server "${name}" ${verdict}: ${why.unsupported}`, remedy });
}

function checkEntry(reading: Reading, { name, file: where, entry }: Merged, server: Server): void {
  const { layout, environment } = reading;
  for (const variable of alteredVariables(layout, server, environment.vars)) {
    const message = `server "${name}" does not get ${variable} as it is: the agent alters a value like that one`;
    const remedy = "Use a value without $, quotes or backslashes, or store it with: agb mcp secret set";
    report(reading, "fail", { code: "altered-variable", name, where, message, remedy });
  }
  for (const key of layout.ignoredKeys ?? []) {
    if (!asksSomething(key, valueAt(entry, [key]))) continue;
    const message = `"${key}" has no effect on server "${name}"`;
    const remedy = "Remove that key, or use the agent's own way to say it.";
    report(reading, "warn", { code: "ignored-key", name, where, message, remedy });
  }
}

/** False for a value that says what would happen anyway, such as `"enabled": true`. */
function asksSomething(key: string, value: Json | undefined): boolean {
  if (typeof value === "boolean") return value !== (key === "enabled");
  return Object.keys(value ?? {}).length > 0;
}
