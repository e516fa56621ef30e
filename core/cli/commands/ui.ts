import { openInBrowser } from "../../host/browser.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { loadManifest } from "../../sources/manifest.ts";
import { pickProfile, profilesOf } from "../../sources/profile.ts";
import { servePage } from "../../web/server.ts";
import { EXIT, type Invocation } from "../command.ts";
import { portOf, stopSignal } from "../listening.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { flags: { profile, "no-open": staysClosed }, session, terminal } = invocation;
  const port = portOf(invocation);
  // A missing or broken manifest is for the page to deal with, but a mistyped profile is not.
  const manifest = profile && attempt(() => loadManifest(session.workspace.manifest));
  if (manifest && !(manifest instanceof Failure) && Object.keys(profilesOf(manifest)).length > 0) {
    pickProfile(manifest, profile);
  }
  const page = await servePage(session, { port, profile, signal: stopSignal() });
  terminal.out(page.address);
  const isOpen = !staysClosed && await openInBrowser(session.workspace.environment, page.ticketAddress);
  terminal.out(`${isOpen ? "The page is open in your browser." : "Open that in a browser."} Stop with Ctrl+C.`);
  await page.finished;
  return EXIT.ok;
}
