// Where a skill comes from. A source may be a stranger's text and may hold a credential, so it is checked before git
// sees it, and never quoted until it is understood.

import { isAbsolute, join, relative, SEPARATOR, toFileUrl } from "@std/path";
import { type Environment, expandPath } from "../host/environment.ts";
import { isInside, seemsFolder, statOf } from "../host/files.ts";
import { Failure } from "../model/problem.ts";

/** The source, and the name, of the skill that comes with agb. */
const BUNDLED = "agentbridge";

export interface SkillSource {
  kind: "bundled" | "folder" | "git";
  /** What is shown and stored: a full path, or an address without credentials. */
  label: string;
  /** The address as it was given, if that held credentials. */
  privateUrl?: string;
  ref?: string;
  /** A folder inside it, written with `/`. */
  path?: string;
  /** `REF/FOLDER` from a web page's address. A ref may have slashes, so only the repository can tell them apart. */
  refAndPath?: string;
}

const PATH_START = /^(\.{1,2}|~)([\\/]|$)|^([A-Za-z]:)?[\\/]/;
const SCP_ADDRESS = /^(\w[\w.-]*@)?\w[\w.-]+:(?![-:]|\/\/)[\w.~/+-]+$/;
const SHORTHAND = /^(?:github:|(?:www\.)?github\.com\/)?([A-Za-z\d][\w-]*)\/([\w.-]+?)(?:\.git)?(?:\/(.*))?$/;
const WEB_PAGE = /^(\/[^/]+\/[^/]+?|\/.+?(?=\/-\/))(?:\/-)?\/(?:tree|blob)\/(.+)$/;

export function isRef(ref: string): boolean {
  return !/^$|^[-+/]|[\p{C}\s:~^?*[\\]|\.\.|@\{|\/$/u.test(ref);
}

/** Whether a path stays inside its folder on every system, and keeps clear of git's own files. */
export function isInnerPath(path: string): boolean {
  return !/[\p{Cc}\\]|^[A-Za-z]:/u.test(path) && !path.split("/").some((part) => /^(\.git|git~1)?[. ]*$/i.test(part));
}

/** Reads what the user typed, with `--ref` and `--path`. */
export function parseSource(environment: Environment, written: string, flags: Partial<SkillSource>): SkillSource {
  const source = locate(environment, written.trim(), flags.ref !== undefined);
  if (flags.ref && (source.refAndPath || (source.ref ?? flags.ref) !== flags.ref)) {
    throw badSource("the source names a ref, and so does --ref", "Give only one.");
  }
  const ref = flags.ref ?? source.ref;
  const path = [source.path, flags.path?.replaceAll("\\", "/")].join("/").split("/")
    .filter((part) => part !== "" && part !== ".").join("/").replace(/(^|\/)SKILL\.md$/, "") || undefined;
  if (ref !== undefined && (source.kind !== "git" || !isRef(ref))) {
    throw badSource("the ref cannot be a branch, tag or commit of this source", "Name one, such as main or v1.2.");
  }
  if ([path, source.refAndPath].some((part) => part !== undefined && !isInnerPath(part))) {
    throw badSource("the subfolder is not inside the source", "Give its path from the top, such as skills/review.");
  }
  return { ...source, ref, path };
}

function locate(environment: Environment, written: string, hasRef: boolean): SkillSource {
  if (written === BUNDLED) return { kind: "bundled", label: BUNDLED };
  const [, address, ref] = /^([^#]*)(?:#(.+)?)?$/s.exec(written)!;
  const fullPath = (path: string): string => expandPath(environment, environment.cwd, path.replace(/SKILL\.md$/, ""));
  const found = [written, address].find((path) => path !== "" && seemsFolder(fullPath(path)));
  if (found !== undefined) {
    const folder = fullPath(found);
    const isBare = seemsFolder(join(folder, "objects")) && statOf(join(folder, "HEAD")) !== undefined;
    if (found === written && !hasRef && !isBare) return { kind: "folder", label: folder };
    return { kind: "git", label: toFileUrl(folder).href, ref: found === written ? undefined : ref };
  }
  if (PATH_START.test(address)) {
    throw new Failure({ code: "bad-source", where: fullPath(address), message: "there is no such folder" });
  }
  const [, owner, repository, path] = SHORTHAND.exec(address.replace(/^https:\/\/(?=(www\.)?github\.com\/)/, "")) ?? [];
  if (owner && !address.includes("?")) {
    const label = `https://github.com/${owner}/${repository}.git`;
    const [, page] = address.includes("github.com/") && /^(?:tree|blob)\/(.+)/.exec(path ?? "") || [];
    return page ? { kind: "git", label, refAndPath: pagePath(page) } : { kind: "git", label, ref, path };
  }
  const remote = parseAddress(address);
  if (remote) return remote.refAndPath ? remote : { ...remote, ref };
  const remedy = `Give a folder, owner/repo, an https, ssh, git or file address, or "${BUNDLED}".`;
  throw badSource("the source is neither a folder nor a git repository", remedy);
}

function parseAddress(address: string): SkillSource | undefined {
  if (SCP_ADDRESS.test(address)) return { kind: "git", label: address };
  const url = /^(https?|ssh|git|file):\/\/\P{C}+$/iu.test(address) ? URL.parse(address) : null;
  // An @ after the host is the end of a password that had a slash in it.
  if (!url || /^[-%]/.test(url.hostname) || (url.host && /[^/]@/.test(url.pathname))) return undefined;
  if (url.protocol === "ssh:" && !/^(\w[\w.-]*)?$/.test(url.username)) return undefined;
  const [, repository, page] = url.protocol.startsWith("http") && WEB_PAGE.exec(url.pathname) || [];
  if (page) Object.assign(url, { pathname: `${repository}.git`, search: "" });
  const given = url.href;
  Object.assign(url, { password: "", search: "" }, url.protocol !== "ssh:" && { username: "" });
  const privateUrl = given === url.href ? undefined : given;
  return { kind: "git", label: url.href, privateUrl, refAndPath: page && pagePath(page) };
}

function pagePath(page: string): string {
  const decoded = page.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`x=${escapes}`).get("x")!);
  return decoded.replace(/\/(SKILL\.md)?$/, "");
}

/** The kind of a source as a lockfile holds it, or nothing if agb would not have stored it. */
export function kindOfStored(stored: string): SkillSource["kind"] | undefined {
  if (stored === BUNDLED) return "bundled";
  if (PATH_START.test(stored)) return /\p{Cc}/u.test(stored) ? undefined : "folder";
  const remote = stored.includes("#") ? undefined : parseAddress(stored);
  return remote && !remote.privateUrl && !remote.refAndPath ? "git" : undefined;
}

/** A folder is stored relative to `base` if both are under `root`, or else to the home, so that these can move. */
export function toStored({ home }: Environment, { kind, label }: SkillSource, base: string, root: string): string {
  if (kind !== "folder") return label;
  const from = (start: string): string => relative(start, label).replaceAll(SEPARATOR, "/");
  if (isInside(root, label) && !isInside(root, home) && !isAbsolute(from(base))) {
    return `./${from(base)}`.replace(/^\.\/(?=\.\.(\/|$))/, "");
  }
  return isInside(home, label) ? `~/${from(home)}` : label;
}

export function fromStored(environment: Environment, stored: string, base: string): SkillSource {
  const kind = kindOfStored(stored)!;
  return { kind, label: kind === "folder" ? expandPath(environment, base, stored) : stored };
}

function badSource(message: string, remedy: string): Failure {
  return new Failure({ code: "bad-source", message, remedy });
}
