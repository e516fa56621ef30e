import { openInFileManager } from "../host/browser.ts";
import { statOf } from "../host/files.ts";
import { noSharedFolder } from "../plan/servers/library.ts";
import type { Profile } from "../sources/profile.ts";
import { Ledger } from "../store/ledger.ts";
import { openContext, type Session } from "./session.ts";

export async function openProfile(session: Session, name?: string): Promise<Profile> {
  return (await openContext(session, { profile: name }, new Ledger(session.workspace))).profile;
}

/** Shows a profile's shared folder in the file manager. False if there is no such program or folder. */
export async function openSharedFolder(session: Session, name?: string): Promise<boolean> {
  const { workspace } = session;
  const profile = await openProfile(session, name);
  if (!profile.shared) throw noSharedFolder(profile);
  // The same program would run a file.
  return statOf(profile.shared)?.isDirectory === true && await openInFileManager(workspace.environment, profile.shared);
}
