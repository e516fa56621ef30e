import { needsLogin, openAccount } from "../../bridge/auth/account.ts";
import { credentialsFor } from "../../bridge/auth/mod.ts";
import { Failure, type Problem } from "../../model/problem.ts";
import { openCredentialStore } from "../../store/credentials.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Definition } from "./definitions.ts";

/** The secrets or the login that a server lacks. A locked store tells nothing. */
export async function missingCredentials(workspace: Workspace, { upstream, scope }: Definition): Promise<Problem[]> {
  const credentials = credentialsFor(workspace, upstream, scope);
  const { status } = await credentials.status();
  if (status === "unauthorized" || status === "expired") {
    const account = openAccount(workspace, upstream, openCredentialStore(workspace), scope);
    return needsLogin(account, status === "expired" ? "has a login that has expired" : "has no login").problems;
  }
  try {
    if (status === "missing_secret" || status === "unreadable") await credentials.values();
    return [];
  } catch (error) {
    if (error instanceof Failure) return error.problems;
    throw error;
  }
}
