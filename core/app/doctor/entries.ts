// The servers that each agent really has, read from its own files.

import { loadConfig } from "../../host/config_file.ts";
import { readText, realPath, refuseDangling } from "../../host/files.ts";
import type { Format, ServersLayout } from "../../model/adapter.ts";
import { alteredVariables } from "../../model/expansion.ts";
import { isObject, type Json, type JsonObject, mapValues, sameValue, valueAt } from "../../model/json.ts";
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

export function surveyServers(subject: Subject): Survey {
  const { workspace: { environment }, targets, profile, project } = subject;
  const survey: Survey = { sections: [], installed: [], findings: [] };
  for (const target of targets) {
    const read = (layout: ServersLayout | undefined, scope: Installed["scope"]): void =>
      orReport(survey.findings, [target.name], () => layout && readLayout(subject, survey, target, layout, scope));
    const user = target.layout.servers;
    if (profile) read(user, "user");
    if (!project) continue;
    if (user?.projectsAt) {
      const at = [...user.projectsAt, project.replaceAll("\\", "/"), ...user.at];
      read({ ...user, at, alsoAt: undefined, ignoredPlaces: [] }, "local");
    }
    read(
      orReport(survey.findings, [target.name], () => locate(environment, target.adapter, { project }))?.servers,
      "project",
    );
  }
  return survey;
}

function readLayout(
  { workspace }: Subject,
  { sections, installed, findings }: Survey,
  { name: target, adapter }: Target,
  layout: ServersLayout,
  scope: Installed["scope"],
): void {
  const { format, at, alsoAt, alsoReads = [], ignoredKeys = [], ignoredPlaces = [] } = layout;
  const report = (level: Level, code: string, where: string, message: string, remedy: string, name?: string) =>
    findings.push(finding(level, [target], { code, name, where, message, remedy }));
  const main = realPath(mainFile(layout));
  const files = new Map([...alsoReads.map(realPath), main].map((path) => [path, load(path, format)]));
  if (layout.rejectsBom && readText(main)?.startsWith("\uFEFF")) {
    const message = "it starts with a byte order mark, which some versions of the agent reject";
    report("warn", "bom", main, message, "Save it as UTF-8 without one.");
  }

  for (const { file, at: wrong } of ignoredPlaces) {
    for (const [path, value] of file ? [[file, load(realPath(file), format)] as const] : files) {
      if (Object.keys(valueAt(value, wrong) ?? {}).length === 0) continue;
      const remedy = `Move them under "${at.join(".")}" in ${main}.`;
      report("fail", "ignored-servers", path, `the servers under "${wrong.join(".")}" are never read`, remedy);
    }
  }

  const merged = new Map<string, { file: string; entry: Json }>();
  for (const [file, value] of [...files].reverse()) {
    for (const keys of alsoAt ? [at, alsoAt] : [at]) {
      const entries = valueAt(value, keys) ?? {};
      if (!isObject(entries)) {
        report(
          "fail",
          "invalid",
          file,
          `"${keys.join(".")}" does not hold a map of servers`,
          "Correct or remove that key.",
        );
        continue;
      }
      if (keys === at) sections.push({ target, file, at, entries });
      for (const [name, entry] of Object.entries(entries)) {
        if (!sameValue([...keys, name], alsoAt)) {
          merged.set(name, { file, entry: overlay(merged.get(name)?.entry, entry) });
        }
      }
    }
  }

  const settings = layout.settings ? load(layout.settings, "jsonc") : undefined;
  const codec = createCodec(adapter, layout, { os: workspace.environment.os, settings });
  for (const [name, { file, entry }] of merged) {
    // Where files are merged, an entry may only adjust a server that is defined in another scope.
    if (alsoReads.length > 0 && isObject(entry) && !adapter.ownedKeys.some((key) => key in entry)) continue;
    const decoded = codec.decode(name, entry);
    if ("unsupported" in decoded) {
      const [level, code, verdict, remedy] = decoded.malformed || !isObject(entry)
        ? ["fail", "malformed-server", "is malformed", "Correct or remove the entry."] as const
        : ["warn", "unchecked-server", "cannot be checked", "Try it in the agent itself."] as const;
      report(level, code, file, `server "${name}" ${verdict}: ${decoded.unsupported}`, remedy, name);
    } else {
      const { server, disabled: isOff = false } = decoded;
      const mayBeSse = server.transport === "http" &&
        sameValue(codec.encode(name, server), codec.encode(name, { ...server, transport: "sse" }));
      installed.push({ target, name, file, server, scope, isOff, mayBeSse });
      for (const variable of isOff ? [] : alteredVariables(layout, server, workspace.environment.vars)) {
        const message = `server "${name}" does not get ${variable} as it is: the agent alters a value like that one`;
        const remedy = "Use a value without $, quotes or backslashes, or store it with: agb mcp secret set";
        report("fail", "altered-variable", file, message, remedy, name);
      }
      for (const key of ignoredKeys.filter((key) => !isOff && asksSomething(key, valueAt(entry, [key])))) {
        const remedy = "Remove that key, or use the agent's own way to say it.";
        report("warn", "ignored-key", file, `"${key}" has no effect on server "${name}"`, remedy, name);
      }
    }
  }
}

function load(path: string, format: Format): JsonObject {
  const { text, value } = loadConfig({ path, format });
  if (text === undefined) refuseDangling(path);
  return value;
}

function overlay(weak: Json | undefined, strong: Json): Json {
  if (!isObject(weak) || !isObject(strong)) return strong;
  return { ...weak, ...mapValues(strong, (value, key) => overlay(valueAt(weak, [key]), value)) };
}

/** False for a value that says what would happen anyway, such as `"enabled": true`. */
function asksSomething(key: string, value: Json | undefined): boolean {
  if (typeof value === "boolean") return value !== (key === "enabled");
  return Object.keys(value ?? {}).length > 0;
}
