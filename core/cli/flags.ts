export interface Flag {
  help: string;
  /** What its value is called. A flag without one is a switch. */
  value?: string;
  repeats?: boolean;
  short?: string;
}

/** Every flag of every command. */
export const FLAGS = {
  "config": { value: "FILE", help: "use this manifest" },
  "home": { value: "DIR", help: "use this home, and ignore variables that move folders" },
  "help": { short: "h", help: "show this help" },
  "yes": { short: "y", help: "ask no questions" },
  "json": { help: "print one JSON object" },
  "profile": { value: "PROFILE", help: "the profile, if there are several" },
  "project": { value: "DIR", help: "this project, in place of a profile" },
  "revoke": { help: "take the trust away" },
  "kit": { value: "DIR", help: "the kit, when this is not its own agb" },
  "target": { value: "TARGET", repeats: true, help: "only this target" },
  "dry-run": { help: "show what would change, and write nothing" },
  "check": { help: "write nothing, and exit with 1 if changes are pending" },
  "diff": { help: "show each change, with values masked unless plainly harmless" },
  "prune": { help: "also remove what has left the profile" },
  "skip-conflicts": { help: "apply everything that is not in conflict" },
  "watch": { help: "keep running, and sync whenever something changes" },
  "example": { help: "print a starter manifest" },
  "keep": { value: "TARGET|library", help: "the side to keep" },
  "from": { value: "TARGET", help: "take this target's version" },
  "allow-literal": { help: "share a value that may be a credential as it is" },
  "server": { value: "NAME", help: "be a transparent proxy for this one server" },
  "workdir": { value: "DIR", help: "where to find project skills (default: the current folder)" },
  "http": { help: "listen on loopback instead of standard input" },
  "port": { value: "N", help: "the port to listen on" },
  "no-token": { help: "let any local program in without a token" },
  "stdin": { help: "read the value from standard input" },
  "status": { help: "show the state of the login" },
  "logout": { help: "revoke and forget the login" },
  "no-open": { help: "print the address instead of opening a browser" },
  "live": { help: "also connect to every server" },
  "timeout": { value: "SECONDS", help: "how long each server may take (default: 30)" },
  "skill": { value: "NAME", repeats: true, help: "take this skill" },
  "all": { help: "take every skill found" },
  "force": { help: "replace an edited or different skill, and set it aside" },
  "ref": { value: "REF", help: "the branch, tag or commit" },
  "path": { value: "FOLDER", help: "look only in this folder of the source" },
  "transport": { value: "http|sse", help: "how to reach the address (default: http)" },
  "env": { value: "NAME[=VALUE]", repeats: true, short: "e", help: "set a variable, or forward it by name" },
  "header": { value: "'NAME: VALUE'", repeats: true, short: "H", help: "send a header" },
  "bearer-token-env": { value: "NAME", help: "send this variable as the bearer token" },
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export const GLOBAL_FLAGS: readonly FlagName[] = ["config", "home", "yes", "help"];

/** The flags of every command that changes one item. */
export const WRITING = ["profile", "dry-run", "json"] as const;

export type Flags = {
  [Name in FlagName]?: typeof FLAGS[Name] extends { repeats: true } ? string[]
    : typeof FLAGS[Name] extends { value: string } ? string
    : boolean;
};
