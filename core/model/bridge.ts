import type { Problem } from "./problem.ts";
import { formatText, type Server } from "./server.ts";

/** A value from the credential store, after an optional literal such as "Bearer ". */
export type SecretReference = { secret: string; prefix?: string };

export type Auth = {
  mode: "none" | "secret" | "oauth";
  scopes?: string[];
  /** A client that was registered beforehand. Without one, agb registers itself. */
  clientId?: string;
  clientSecret?: SecretReference;
  /** For a registered client whose redirect address is fixed. */
  callbackPort?: number;
};

/** What only the bridge can do for a server. Any of it makes agents reach the server through the bridge. */
export type BridgeOptions = {
  route?: "direct" | "bridge";
  auth?: Auth;
  /** By variable for a program, and by header for an address. They are not in the server's own `env` or `headers`. */
  secrets?: Record<string, SecretReference>;
  timeoutSeconds?: number;
  startTimeoutSeconds?: number;
  /** Tool names, in which `*` stands for anything. */
  allowTools?: string[];
  denyTools?: string[];
};

export function usesCredentials({ auth, secrets }: BridgeOptions): boolean {
  return secrets !== undefined || (auth !== undefined && auth.mode !== "none");
}

export function needsBridge(options: BridgeOptions): boolean {
  const { timeoutSeconds, startTimeoutSeconds, allowTools, denyTools } = options;
  return usesCredentials(options) || (timeoutSeconds ?? startTimeoutSeconds ?? allowTools ?? denyTools) !== undefined;
}

export function isRouted(options: BridgeOptions): boolean {
  return options.route === "bridge" || needsBridge(options);
}

/** A server behind the bridge. Its variables are not expanded yet. */
export type UpstreamConfig = BridgeOptions & { name: string; server: Server; enabled: boolean };

/** All that the bridge serves, as the files stand at one moment. */
export interface BridgeConfig {
  /** False when there is no manifest. The bridge then serves skills only. */
  exists: boolean;
  upstreams: Map<string, UpstreamConfig>;
  skills: {
    enabled: boolean;
    /** The managed skills. */
    directory: string;
    /** The profile's: single folders by name, and the shared folder of skills. */
    named: Map<string, string>;
    shared?: string;
  };
  dynamicTools: { mcp: boolean; skills: boolean };
  /** Entries that were left out because they are invalid. */
  problems: Problem[];
  /** The files that this was read from. */
  files: string[];
}

/** The variable that holds the passphrase of an encrypted credential store. */
export const PASSPHRASE_VARIABLE = "AGB_PASSPHRASE";

/** Whether a server is `agb serve`. Importing it, or using it as an upstream, would make a loop. */
export function launchesBridge(server: Server): boolean {
  if (server.transport !== "stdio") return false;
  const words = [server.command, ...server.args].map(formatText);
  const at = words.indexOf("serve");
  const isAgb = (word: string): boolean => /(^|[\\/])(agb|agentbridge)([-.@][\w.-]*)?$/i.test(word);
  return at > 0 && (words.slice(0, at).some(isAgb) || (words[at + 1] === "--server" && words.includes("--config")));
}
