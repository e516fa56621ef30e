// The methods of MCP's skills extension (SEP-2640).

import { sha256 } from "../../formats/sha256.ts";
import { basename } from "@std/path";
import { statOf } from "../../host/files.ts";
import type { Json, JsonObject } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Catalogue } from "./catalogue.ts";
import { asText, entriesOf, ENTRY_FILE, locate, relatedFiles } from "./files.ts";
import {
  mediaTypeOf,
  MOST_BYTES,
  MOST_FILES,
  parseUri,
  SCHEME,
  servedBytes,
  servedEntry,
  type ServedSkill,
  servedSkills,
  uriOf,
} from "./resources.ts";

const PAGE_SIZE = 50;
const CURSOR_PREFIX = "after:";

/** To be merged into the server's capabilities. */
export const SKILL_CAPABILITIES: JsonObject = {
  resources: { listChanged: true },
  extensions: { "io.modelcontextprotocol/skills": { directoryRead: true } },
};

/**
 * The result of each method, to which the 2026 revision adds `resultType`, `ttlMs` and `cacheScope`.
 * A `Failure` stands for the error "invalid params".
 */
export const SKILL_METHODS: ReadonlyMap<string, (catalogue: Catalogue, params: JsonObject) => JsonObject> = new Map([
  ["skills/list", listSkills],
  ["skills/get", getSkill],
  ["resources/list", listResources],
  ["resources/templates/list", listTemplates],
  ["resources/read", readResource],
  ["resources/directory/read", readDirectory],
]);

function listSkills(catalogue: Catalogue, { cursor }: JsonObject): JsonObject {
  if (cursor !== undefined && !String(cursor).startsWith(CURSOR_PREFIX)) {
    throw new Failure({ code: "invalid-cursor", message: "the cursor is not one that this server gave" });
  }
  const after = String(cursor ?? "").slice(CURSOR_PREFIX.length);
  const rest = [...servedSkills(catalogue).values()].filter(({ slug }) => slug > after);
  const page = rest.slice(0, PAGE_SIZE);
  return {
    skills: page.map((skill) => attempt(() => entryOf(skill))).flatMap((one) => one instanceof Failure ? [] : [one]),
    ...rest.length > PAGE_SIZE && { nextCursor: CURSOR_PREFIX + page.at(-1)!.slug },
  };
}

function getSkill(catalogue: Catalogue, { uri }: JsonObject): JsonObject {
  const { skill, path } = find(catalogue, uri);
  if (path !== ENTRY_FILE) throw unknown("skill", uri);
  return { skill: entryOf(skill) };
}

function entryOf(skill: ServedSkill): JsonObject {
  const resources = attempt(() => manifestOf(skill));
  return {
    uri: uriOf(skill, ENTRY_FILE),
    frontmatter: servedEntry(skill).frontmatter,
    // A manifest must be complete, so a skill that cannot have one goes without.
    resources: !resources || resources instanceof Failure ? "dynamic" : resources,
  };
}

function manifestOf(skill: ServedSkill): JsonObject[] | undefined {
  const { paths, isComplete } = relatedFiles(skill, MOST_FILES - 1);
  const all = [ENTRY_FILE, ...paths];
  if (!isComplete || all.reduce((sum, path) => sum + (statOf(locate(skill, path))?.size ?? 0), 0) > MOST_BYTES) return;
  return all.map((path) => {
    const bytes = servedBytes(skill, path);
    return { uri: uriOf(skill, path), digest: `sha256:${sha256(bytes)}`, size: bytes.length };
  });
}

function listResources(catalogue: Catalogue): JsonObject {
  const resources = servedSkills(catalogue).values().map((skill) => ({
    uri: uriOf(skill, ENTRY_FILE),
    name: skill.slug,
    description: skill.description,
    mimeType: "text/markdown",
  }));
  return { resources: [...resources] };
}

function listTemplates(): JsonObject {
  return { resourceTemplates: [{ uriTemplate: `${SCHEME}{skill}/{+path}`, name: "skill-file" }] };
}

function readResource(catalogue: Catalogue, { uri }: JsonObject): JsonObject {
  const { skill, path } = find(catalogue, uri);
  const bytes = servedBytes(skill, path);
  const text = asText(bytes);
  const mimeType = mediaTypeOf(path) ?? (text === undefined ? "application/octet-stream" : "text/plain");
  return { contents: [{ uri, mimeType, ...text === undefined ? { blob: bytes.toBase64() } : { text } }] };
}

function readDirectory(catalogue: Catalogue, { uri }: JsonObject): JsonObject {
  const { skill, path: folder } = find(catalogue, uri);
  if (!statOf(locate(skill, folder))?.isDirectory) throw unknown("folder", uri);
  const resources = entriesOf(skill, folder).map(({ path, isFolder }) => {
    const mimeType = isFolder ? "inode/directory" : mediaTypeOf(path);
    return { uri: uriOf(skill, path), name: basename(path), ...mimeType && { mimeType } };
  });
  return { resources };
}

function find(catalogue: Catalogue, uri: Json | undefined): { skill: ServedSkill; path: string } {
  const parsed = parseUri(uri);
  const skill = parsed && servedSkills(catalogue).get(parsed.slug);
  if (!skill) throw unknown("skill", uri);
  return { skill, path: parsed.path };
}

function unknown(what: string, uri: Json | undefined): Failure {
  return new Failure({ code: "not-found", message: `there is no ${what} at ${JSON.stringify(uri)}` });
}
