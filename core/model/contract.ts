// What an adapter and its results must look like. Each check gives the fault as a sentence that quotes no value.

import type { Adapter, Format, InstructionRule, Layout, Location, Unsupported } from "./adapter.ts";
import { isObject, sameValue } from "./json.ts";
import { API_VERSION } from "./plugin.ts";
import type { Server } from "./server.ts";
import { SKILL_FLAWS } from "./skill_flaws.ts";

const FORMATS: readonly Format[] = ["json", "jsonc", "jsonc-template", "toml"];

export const ID_RULE = "lower-case letters, digits, - and _, starting with a letter or digit";

export function isId(value: unknown): value is string {
  return isFilled(value) && /^[a-z\d][a-z\d_-]*$/.test(value);
}

export function checkShape(adapter: Adapter): string[] {
  if (!isObject(adapter as unknown)) return ["an adapter must be an object"];
  const { apiVersion, id, name, launch, ownedKeys, locate, encode, decode } = adapter;
  // The other rules may not hold for another version.
  if (apiVersion > API_VERSION) {
    return [`it needs apiVersion ${apiVersion}, but this agb has ${API_VERSION}, so update agb`];
  }
  return broken({
    [`apiVersion must be ${API_VERSION}`]: apiVersion === API_VERSION,
    [`id must be ${ID_RULE}`]: isId(id),
    "name must be a string": isFilled(name),
    "ownedKeys must be a list of strings": isListOf(ownedKeys, isFilled),
    "locate, encode and decode must be functions": [locate, encode, decode].every(isFunction),
    "launch needs a command; its homeEnv is a string and its memoryArgs a function": launch === undefined ||
      isFilled(launch?.command) && optional(launch.homeEnv, isFilled) && optional(launch.memoryArgs, isFunction),
    "launch.kitEnv must give a folder for each variable": optional(
      launch?.kitEnv,
      (folders) => isObject(folders) && Object.values(folders).every(isFilled),
    ),
  });
}

export function checkLayout(layout: Layout, { project }: Location): string | undefined {
  if (!isObject(layout as unknown)) return "it must give an object";
  const { home, servers, skills, instructions, instructionRules = [], memory, ...rest } = layout;
  const [badRule] = checkRules(layout);
  if (badRule) return badRule;
  const paths = [
    [home, instructions, servers?.settings, skills?.dir, skills?.prefers, memory?.projectsDir],
    [servers?.files, servers?.alsoReads, skills?.alsoReads, skills?.hide?.files].flat(),
    skills?.hide?.beneath?.files,
    instructionRules.flatMap(({ file, maskedBy = [] }) => [file, ...maskedBy]),
    servers?.ignoredPlaces?.map(({ file }) => file),
  ].flat().filter((path) => path !== undefined).map((path) => isFilled(path) ? path.replaceAll("\\", "/") : "");
  const isInProject = (path: string): boolean =>
    `${path}/`.startsWith(`${project?.replaceAll("\\", "/")}/`) && !`${path}/`.includes("/../");
  return broken({
    [`a layout has no "${Object.keys(rest)[0]}"`]: Object.keys(rest).length === 0,
    "servers needs the lists files and at": servers === undefined ||
      isListOf(servers?.files, isFilled) && servers.files.length > 0 && isKeyPath(servers.at),
    [`servers.format must be one of ${FORMATS.join(", ")}`]: !servers || FORMATS.includes(servers.format),
    "servers.alsoAt must be a list of keys": optional(servers?.alsoAt, isKeyPath),
    "servers.nameKey must be a function": optional(servers?.nameKey, isFunction),
    "skills needs a dir": skills === undefined || isFilled(skills?.dir),
    "skills.hide needs files, format, at, and a value or an element": !skills?.hide ||
      isListOf(skills.hide.files, isFilled) && FORMATS.includes(skills.hide.format) && isKeyPath(skills.hide.at) &&
        isStorable("value" in skills.hide ? skills.hide.value : skills.hide.element),
    "alsoReads must be a list": [servers?.alsoReads, skills?.alsoReads].every((list) => optional(list, Array.isArray)),
    "memory needs projectsDir, folder, index, indexLines and projectName": memory === undefined ||
      [memory?.projectsDir, memory?.folder, memory?.index].every(isFilled) && memory.indexLines > 0 &&
        isFunction(memory.projectName) && optional(memory.projectsAt, isKeyPath),
    "every path must be absolute": paths.every((path) => /^([A-Za-z]:)?\//.test(path)),
    "every path must be inside the project": !project || paths.every(isInProject),
  })[0];
}

/** The fields that say what an agent ignores. */
function checkRules({ servers, skills, instructionRules }: Layout): string[] {
  const eachOf = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
    list === undefined || isListOf(list, isItem);
  const isFlaw = (flaw: unknown): boolean => isFilled(flaw) && Object.hasOwn(SKILL_FLAWS, flaw);
  const isRelative = (path: unknown): boolean => isFilled(path) && !/^([A-Za-z]:|[\\/])|\.\./.test(path);
  const isPlace = (place: unknown): boolean => isObject(place) && isKeyPath(place.at);
  function isRule(rule: unknown): boolean {
    const { file, maskedBy, maxBytes = 1, maxBytesAt } = (rule ?? {}) as InstructionRule;
    return isFilled(file) && eachOf(maskedBy, isFilled) && Number.isInteger(maxBytes) && maxBytes > 0 &&
      optional(maxBytesAt, isKeyPath);
  }
  return broken({
    [`skills.rejects may list only ${Object.keys(SKILL_FLAWS).join(", ")}`]: eachOf(skills?.rejects, isFlaw),
    "skills.projectDirs must list paths relative to a project": eachOf(skills?.projectDirs, isRelative),
    "skills.dotFoldersIn must list the ends of paths": eachOf(skills?.dotFoldersIn, isRelative),
    "skills.hide.alsoElements must be a list of JSON values": eachOf(skills?.hide?.alsoElements, isStorable),
    "skills.hide.beneath needs the list files and the function settingOf, and a switch with a value":
      !skills?.hide?.beneath ||
      isListOf(skills.hide.beneath.files, isFilled) && isFunction(skills.hide.beneath.settingOf) &&
        "value" in skills.hide,
    "servers.projectsAt must be a list of keys": optional(servers?.projectsAt, isKeyPath),
    "servers.altersValues needs a regular expression as pattern; its fields are a list": !servers?.altersValues ||
      servers.altersValues.pattern instanceof RegExp && eachOf(servers.altersValues.fields, isFilled),
    "servers.beneath needs the list files; its off is an entry, and its loginKeys a list": !servers?.beneath ||
      isListOf(servers.beneath.files, isFilled) && optional(servers.beneath.off, isObject) &&
        eachOf(servers.beneath.loginKeys, isFilled),
    "servers.withholds must be a list of variables": eachOf(servers?.withholds, isFilled),
    "servers.ignoredKeys must be a list of keys": eachOf(servers?.ignoredKeys, isFilled),
    "each of servers.ignoredPlaces needs the list at": eachOf(servers?.ignoredPlaces, isPlace),
    "each of instructionRules needs a file; maskedBy and maxBytesAt are lists, and maxBytes is a positive integer":
      eachOf(instructionRules, isRule),
  });
}

export function checkEncoded(encoded: ReturnType<Adapter["encode"]>, ownedKeys: readonly string[]): string | undefined {
  if (isRefusal(encoded)) return checkRefusal(encoded);
  const entry = encoded?.entry;
  if (!isObject(entry) || Object.keys(entry).length === 0) return "it must give an entry or a reason";
  if (!isStorable(entry)) return "the entry holds null, undefined or another value that not every format can store";
  const unowned = Object.keys(entry).find((key) => !ownedKeys.includes(key));
  if (unowned !== undefined) return `the entry holds "${unowned}", which is not in ownedKeys`;
}

export function checkDecoded(decoded: ReturnType<Adapter["decode"]>): string | undefined {
  if (isRefusal(decoded)) return checkRefusal(decoded);
  if (!isServer(decoded?.server)) return "it gives a malformed server";
}

/** An agent that finds the transport by trying has one shape for both, which reads back as HTTP. */
export function readsBackAs(declared: Server, decoded: Server): boolean {
  return sameValue(decoded, declared) ||
    (declared.transport === "sse" && sameValue(decoded, { ...declared, transport: "http" }));
}

export function isFilled(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

export function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && Array.from(value).every(isItem);
}

function isRefusal(result: unknown): result is Unsupported {
  return isObject(result) && "unsupported" in result;
}

function checkRefusal(refusal: Unsupported): string | undefined {
  if (!isFilled(refusal.unsupported)) return "a refusal needs a reason";
  const { unsupported: _, malformed = true, ...rest } = refusal;
  if (malformed !== true || Object.keys(rest).length > 0) return "a refusal holds only its reason and malformed: true";
}

function isServer(server: Server): boolean {
  const isPiece = (piece: unknown): boolean =>
    isFilled(piece) || isObject(piece) && isFilled(piece.env) && typeof (piece.default ?? "") === "string";
  const isText = (value: unknown): boolean => isListOf(value, isPiece);
  const isTextMap = (map: unknown): boolean => isObject(map) && Object.values(map).every(isText);
  if (server?.transport !== "stdio") {
    return ["http", "sse"].includes(server?.transport) && isText(server.url) && isTextMap(server.headers);
  }
  return isText(server.command) && isListOf(server.args, isText) && isTextMap(server.env) &&
    optional(server.cwd, isText);
}

function isStorable(value: unknown): boolean {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).every(isStorable);
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function isKeyPath(value: unknown): boolean {
  return isListOf(value, isFilled);
}

function isFunction(value: unknown): boolean {
  return typeof value === "function";
}

function optional(value: unknown, isValid: (value: unknown) => boolean): boolean {
  return value === undefined || isValid(value);
}

function broken(rules: Record<string, boolean>): string[] {
  return Object.keys(rules).filter((rule) => !rules[rule]);
}
