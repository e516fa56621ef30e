import type { Auth, BridgeOptions } from "../../model/bridge.ts";
import type { Credentials } from "../../store/credentials_format.ts";
import { type Account, findLogin, findSecret } from "./account.ts";

/** Whether a server's credentials are in place. It holds no value. */
export interface AuthStatus {
  mode: Auth["mode"];
  /** True when nothing more is needed from the user. */
  authorized: boolean;
  status: "not_required" | "authorized" | "missing_secret" | "unauthorized" | "expired" | "locked" | "unreadable";
  /** When the access token expires, in ISO 8601. */
  expires_at: string | null;
}

/** A reference to a secret implies its mode. */
export function modeOf({ auth, secrets }: BridgeOptions): Auth["mode"] {
  return auth?.mode ?? (secrets ? "secret" : "none");
}

/** The names of the stored secrets that a server refers to. */
export function secretNamesOf({ auth, secrets = {} }: BridgeOptions): string[] {
  return [...Object.values(secrets), ...auth?.clientSecret ? [auth.clientSecret] : []].map(({ secret }) => secret);
}

/** The whole status, from its word. */
export function statusAs(options: BridgeOptions, status: AuthStatus["status"], expiresAt?: number): AuthStatus {
  return {
    mode: modeOf(options),
    authorized: status === "authorized" || status === "not_required",
    status,
    expires_at: expiresAt === undefined ? null : new Date(expiresAt).toISOString(),
  };
}

/** Judged from the store alone. An expired token that can be refreshed counts as authorized. */
export function statusOf({ upstream, owner }: Account, credentials: Credentials): AuthStatus {
  if (secretNamesOf(upstream).some((name) => findSecret(credentials, owner, name) === undefined)) {
    return statusAs(upstream, "missing_secret");
  }
  if (modeOf(upstream) !== "oauth") return statusAs(upstream, "authorized");
  const login = findLogin(credentials, owner);
  if (!login?.tokens) return statusAs(upstream, login ? "expired" : "unauthorized");
  const { refresh, expiresAt } = login.tokens;
  return statusAs(upstream, refresh || (expiresAt ?? Infinity) > Date.now() ? "authorized" : "expired", expiresAt);
}
