// The one definition of the manifest. Both the validator and setup.schema.json come from it.

import * as v from "valibot";
import { once } from "../model/memo.ts";
import {
  boolean,
  dictionary,
  filled,
  list,
  object,
  oneOf,
  optional,
  string,
  stringOr,
  variableName,
} from "./schema_parts.ts";

const targetName = v.pipe(string, v.regex(/^\w[\w.-]*$/, "must be made of letters, digits, _, . and -"));
// deno-lint-ignore no-control-regex
const serverName = v.pipe(string, v.regex(/^[^\x00-\x1f\x7f]+$/, "must be a name without control characters"));
const skillName = v.pipe(
  string,
  // deno-lint-ignore no-control-regex
  v.regex(/^[^./\\\x00-\x1f][^/\\\x00-\x1f]*$/, "must be a folder name, without slashes or a leading dot"),
);

const transport = oneOf("stdio", "http", "sse");
const secretReference = object(() => ({
  secret: filled,
  prefix: optional(string, 'Text before the value, such as "Bearer ".'),
}));
/** `null` takes a key away again, in an override. */
const textMap = dictionary(filled, v.nullable(stringOr(secretReference)));
const seconds = v.pipe(
  v.number("must be a number"),
  v.gtValue(0, "must be above 0"),
  v.maxValue(86_400, "must be at most 86400"),
);

const bridgeFields = once(() => ({
  route: optional(oneOf("direct", "bridge"), '"bridge" installs it in the agents as agb serve.'),
  auth: optional(
    object(() => ({
      mode: oneOf("none", "secret", "oauth"),
      scopes: v.optional(list(filled)),
      clientId: optional(filled, "A client that was registered beforehand."),
      clientSecret: v.optional(secretReference),
      callbackPort: optional(
        v.pipe(
          v.number("must be a number"),
          v.integer("must be a port"),
          v.minValue(1, "must be a port"),
          v.maxValue(65_535, "must be a port"),
        ),
        "The port of that client's redirect address.",
      ),
    })),
    "How the bridge logs in.",
  ),
  timeoutSeconds: optional(seconds, "How long the bridge waits for an answer."),
  startTimeoutSeconds: optional(seconds, "How long the bridge waits for it to start."),
  allowTools: optional(list(filled), "Only these tools are offered; * stands for anything."),
  denyTools: optional(list(filled), "These tools are never offered."),
}));

/** The part of an entry in `mcp.json` that only agb reads. */
export const listedOptionsSchema = once(() =>
  v.object({
    ...bridgeFields(),
    env: v.optional(textMap),
    headers: v.optional(textMap),
  })
);

const serverFields = once(() => ({
  command: optional(filled, "The program to start."),
  args: optional(list(string), "Its arguments."),
  env: optional(textMap, "Variables to set for it."),
  envVars: optional(list(variableName), "Variables to forward to it by name."),
  cwd: optional(filled, "The folder to start it in."),
  url: optional(filled, "The address of an http or sse server."),
  headers: optional(textMap, "Headers to send to it."),
  bearerTokenEnv: optional(variableName, "The variable that holds its bearer token."),
  enabled: optional(boolean, "false removes what agb installed."),
  ...bridgeFields(),
}));
const server = object(() => ({ transport, ...serverFields() }));
const serverOverride = object(() => ({ transport: v.optional(transport), ...serverFields() }));

const skillFields = { enabled: optional(boolean, "false removes the link or copy, never the source.") };
const skill = object(() => ({ path: filled, ...skillFields }));
const skillOverride = object(() => ({
  path: v.optional(filled),
  hidden: optional(boolean, "true hides it from this account, with the agent's own switch."),
  ...skillFields,
}));

const profile = object(() => ({
  targets: list(targetName),
  shared: optional(filled, "A folder to keep in two-way sync with the targets."),
  links: optional(oneOf("auto", "copy"), "Whether skills are linked where that works, or always copied."),
  mcps: optional(dictionary(serverName, server), "MCP servers by name."),
  skills: optional(dictionary(skillName, skill), "Skills by name. Each path is a folder with a SKILL.md."),
  overrides: optional(
    dictionary(
      targetName,
      object(() => ({
        mcps: v.optional(dictionary(serverName, serverOverride)),
        skills: v.optional(dictionary(skillName, skillOverride)),
      })),
    ),
    "Exceptions for single targets.",
  ),
  memory: optional(
    object(() => ({ share: list(targetName), mode: v.optional(oneOf("link", "copy")) })),
    "Claude accounts that have one memory. The first holds the real folders.",
  ),
}));

const account = object(() => ({
  agent: filled,
  home: optional(filled, "The account's own config folder."),
  codexHome: optional(filled, "Another name for home, on a Codex account."),
}));

const destination = object(() => ({
  mcpConfig: optional(filled, "The file that holds the target's servers."),
  skillsDir: optional(filled, "The folder that holds its skills."),
  instructions: optional(filled, "Its instructions file."),
}));

const version = v.literal(1, "must be 1; a later format needs a later agb");

export const manifestSchema = object(() => ({
  $schema: v.optional(string),
  version: v.optional(version),
  accounts: optional(dictionary(targetName, account), "More targets, by name."),
  mcpServers: optional(
    dictionary(
      serverName,
      object(() => ({ type: v.optional(oneOf("stdio", "http", "sse", "streamable-http")), ...serverFields() })),
    ),
    "The servers behind agb serve.",
  ),
  skills: optional(
    object(() => ({ enabled: v.optional(boolean), directory: v.optional(filled) })),
    "The skills that agb serve manages.",
  ),
  dynamicTools: optional(
    object(() => ({ mcp: v.optional(boolean), skills: v.optional(boolean) })),
    "Whether agb serve lists each upstream tool and each skill as a tool.",
  ),
  setup: v.optional(object(() => ({
    version: v.optional(version),
    destinations: optional(dictionary(targetName, destination), "Other places than a target's usual ones."),
    profiles: optional(dictionary(filled, profile), "What to install where, by name."),
  }))),
}));

export type ManifestData = v.InferOutput<typeof manifestSchema>;
export type ProfileData = v.InferOutput<typeof profile>;
export type ServerFields = v.InferOutput<typeof serverOverride>;
export type SkillFields = v.InferOutput<typeof skillOverride>;
