import { type BridgeOptions, needsBridge } from "../model/bridge.ts";
import type { ServerFields } from "./schema.ts";
import type { Mistake } from "./server_fields.ts";

export const OPTION_KEYS = [
  "route",
  "auth",
  "timeoutSeconds",
  "startTimeoutSeconds",
  "allowTools",
  "denyTools",
] as const;

/** The bridge's options that `fields` declare on top of `base`. */
export function declareOptions(
  fields: ServerFields,
  isProgram: boolean,
  base: BridgeOptions = {},
): BridgeOptions | Mistake {
  const options: BridgeOptions = { ...base };
  for (const key in fields) {
    const value = fields[key as keyof ServerFields];
    if (value !== undefined && (OPTION_KEYS as readonly string[]).includes(key)) {
      Object.assign(options, { [key]: value });
    }
  }
  const secrets = { ...base.secrets };
  const texts = fields.env ?? fields.headers;
  for (const name in texts) {
    const value = texts[name];
    if (typeof value === "object" && value !== null) secrets[name] = value;
    else if (base.secrets) delete secrets[name];
  }
  options.secrets = Object.keys(secrets).length > 0 ? secrets : undefined;

  const mode = options.auth?.mode;
  if (options.secrets && mode !== undefined && mode !== "secret") {
    return { key: "auth", mistake: 'must have "mode": "secret" for the server to refer to a secret' };
  }
  if (mode === "oauth" && isProgram) return { key: "auth", mistake: "can use OAuth only with an http or sse server" };
  if (options.route === "direct" && needsBridge(options)) {
    return {
      key: "route",
      mistake: 'cannot be "direct": only the bridge has logins, secrets, timeouts and tool lists',
    };
  }
  return options;
}
