// Serves the page and its API. Adding a server amounts to running a program, so only the page itself gets in.

import { Placeholders } from "../app/hidden_words.ts";
import type { Session } from "../app/session.ts";
import { openProfile } from "../app/shared_folder.ts";
import { withTilde } from "../host/environment.ts";
import { bearsToken, listenOnLoopback, LOCAL_HOST, newToken } from "../host/loopback.ts";
import { Failure, messageOf, type Problem } from "../model/problem.ts";
import { API, type Endpoint, type Launch } from "./api.ts";
import { Changes } from "./changes.ts";

const MOST_BODY_BYTES = 16 * 2 ** 20;

const HEADERS = {
  "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
    "require-trusted-types-for 'script'; trusted-types 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const TYPES: Record<string, string> = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  svg: "image/svg+xml",
};

export interface Page {
  /** The token is in the fragment, which a browser sends nowhere. */
  address: string;
  /** An address that works once, for a browser's command line, which other users of the machine can read. */
  ticketAddress: string;
  /** Resolves once the signal has aborted and the last request is answered. */
  finished: Promise<void>;
}

export async function servePage(
  session: Session,
  { port, profile, signal }: { port: number; profile?: string; signal: AbortSignal },
): Promise<Page> {
  const files = await (await import("./page_files.ts")).pageFiles();
  const token = newToken();
  let ticket: string | undefined = newToken();

  function route(request: Request): Response | Promise<Response> {
    const { headers, method } = request;
    const [host, origin] = [headers.get("host") ?? "", headers.get("origin")];
    if (!LOCAL_HOST.test(host)) return refusal(403, "the Host header must name this machine");
    // A page on another port of this machine is as foreign as any.
    if (origin !== null && origin !== `http://${host}`) return refusal(403, "pages of other origins are not served");
    const path = new URL(request.url).pathname.slice(1);
    if (path === "enter" && method === "POST" && ticket && bearsToken(headers, ticket)) {
      ticket = undefined;
      return json(token);
    }
    if (path !== "enter" && !path.startsWith("api/")) return file(files, path || "index.html");
    if (!bearsToken(headers, token)) return refusal(401, "this needs the token in the address that agb ui printed");
    return answer(launch, path.slice("api/".length), request);
  }

  const server = listenOnLoopback(port, route, () => refusal(400, "the request could not be read"));
  const changes = new Changes(session.workspace, signal);
  const launch: Launch = { session, profile, changes, placeholders: new Placeholders() };
  // Watching thousands of folders takes a while, and so does a browser's start. The page itself reports any fault.
  setTimeout(() => openProfile(session, profile).then((opened) => changes.follow(opened), () => {}));
  if (signal.aborted) server.shutdown();
  else signal.addEventListener("abort", () => server.shutdown());
  const origin = `http://127.0.0.1:${server.addr.port}`;
  return {
    address: `${origin}/#token=${token}`,
    ticketAddress: `${origin}/#ticket=${ticket}`,
    finished: server.finished,
  };
}

function file(files: Record<string, string>, name: string): Response {
  if (!Object.hasOwn(files, name)) return refusal(404, "there is no such page");
  const type = `${TYPES[name.split(".")[1]]}; charset=utf-8`;
  return new Response(files[name], { headers: { ...HEADERS, "content-type": type } });
}

async function answer(launch: Launch, name: string, request: Request): Promise<Response> {
  if (!Object.hasOwn(API, name)) return refusal(404, "there is no such call");
  if (request.method !== "POST") return refusal(405, "calls are made by POST");
  const length = Number(request.headers.get("content-length") ?? Infinity);
  if (length > MOST_BODY_BYTES) return refusal(413, `the body needs a length of ${MOST_BODY_BYTES >> 20} MB at most`);
  const input: unknown = await request.json();
  const shorten = withTilde(launch.session.workspace.environment);
  // Names and the text of a document come back in later calls, and must stay as they are.
  const forPeople = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "name" && key !== "text" ? shorten(value) : value;
  try {
    return json(await (API[name as keyof typeof API] as Endpoint<unknown, unknown>)(launch, input), 200, forPeople);
  } catch (error) {
    if (error instanceof Failure) return json({ problems: error.problems }, 422, forPeople);
    const problem: Problem = { code: "unexpected", message: messageOf(error), remedy: "This is a fault in agb." };
    return json({ problems: [problem] }, 500, forPeople);
  }
}

function refusal(status: number, message: string): Response {
  return json({ problems: [{ code: "refused", message }] }, status);
}

function json(value: unknown, status = 200, replacer?: (key: string, value: unknown) => unknown): Response {
  const headers = { ...HEADERS, "content-type": "application/json" };
  return new Response(JSON.stringify(value, replacer), { status, headers });
}
