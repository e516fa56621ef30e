import { authStatus, logIn, logOut } from "../../app/logins.ts";
import type { Invite } from "../../bridge/auth/login.ts";
import type { AuthStatus } from "../../bridge/auth/status.ts";
import { openInBrowser } from "../../host/browser.ts";
import { lineReader } from "../../host/streams.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { optionsOf, reportDone } from "../credentials.ts";
import { printJson } from "../report.ts";
import { styleOf, table } from "../style.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { args: [server], command, flags, session } = invocation;
  if ([flags.status, flags.logout, flags["no-open"]].filter(Boolean).length > 1) {
    throw usageError(command, "--status, --logout and --no-open do not go together");
  }
  if (flags.status) return showStatus(invocation);
  if (flags.logout) {
    const done = await logOut(session, server, optionsOf(invocation));
    const none = done.found ? undefined : `"${server}" has no login.`;
    return reportDone(invocation, done, none ?? `Logged out of "${server}".`, none ?? `Would log out of "${server}".`);
  }
  const finished = new AbortController();
  const invite = inviter(invocation, finished.signal);
  const done = await logIn(session, { server, invite }, optionsOf(invocation)).finally(() => finished.abort());
  return reportDone(invocation, done, `Logged in to "${server}".`, `Would log in to "${server}".`);
}

function inviter(invocation: Invocation, finished: AbortSignal): Invite {
  const { args: [server], flags, session, terminal } = invocation;
  const say = (text: string): void => terminal[flags.json ? "err" : "out"](styleOf(invocation).clean(text));
  return async ({ url, scope, offer }) => {
    say(`To log in to "${server}"${scope ? ` (scopes: ${scope})` : ""}, open:\n\n${url}\n`);
    const isOpen = !flags["no-open"] && await openInBrowser(session.workspace.environment, url);
    if (!terminal.input || (isOpen && !terminal.input.isTyped)) return;
    say("Waiting. If the browser ends on a page that does not load, paste that page's address here.");
    readLines(terminal.input.open(), finished, (line) => {
      if (line.trim() && !offer(line)) terminal.err("That address does not belong to this login. Paste all of it.");
    });
  };
}

/** It runs beside the wait for the browser, so neither the end of the input nor a fault in it ends the login. */
function readLines(
  input: ReadableStream<Uint8Array<ArrayBuffer>>,
  signal: AbortSignal,
  onLine: (line: string) => void,
): void {
  const write = lineReader(onLine);
  input.pipeTo(new WritableStream({ write, close: () => write(Uint8Array.of(10)) }), { signal })
    .catch(() => {});
}

const NEXT_STEPS: Partial<Record<AuthStatus["status"], string>> = {
  missing_secret: "To store it: agb mcp secret set SERVER NAME",
  unauthorized: "To log in, run this again without --status.",
  expired: "To log in, run this again without --status.",
};

async function showStatus(invocation: Invocation): Promise<number> {
  const { args: [server], flags, session, terminal } = invocation;
  const found = await authStatus(session, server, optionsOf(invocation));
  if (flags.json) printJson(invocation, { server, ...found });
  else {
    const { mode, status, scopes, expires_at: expires } = found;
    const fields = { server, mode, status, scopes: scopes.join(" "), expires: expires ?? "" };
    const lines = [...table(Object.entries(fields).filter(([, value]) => value)), NEXT_STEPS[status] ?? []].flat();
    terminal.out(styleOf(invocation).clean(lines.join("\n")));
  }
  return EXIT.ok;
}
