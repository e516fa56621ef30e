import { addServer, presetEntry, removeServer } from "../../app/servers.ts";
import { withoutEmpty } from "../../model/claude_dialect.ts";
import type { JsonObject } from "../../model/json.ts";
import { PRESETS } from "../../sources/presets.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { printJson, report } from "../report.ts";
import { table } from "../style.ts";

export async function add(invocation: Invocation): Promise<number> {
  const { args: [name], flags: { profile, project, "dry-run": dryRun }, session } = invocation;
  return report(invocation, await addServer(session, { name, entry: entryOf(invocation), profile, project, dryRun }));
}

function entryOf({ args: [name, url], rest, flags, command }: Invocation): JsonObject {
  if (url && rest.length > 0) throw usageError(command, "give an address or a command, not both");
  if (url && !/^(https?:\/\/|\$\{)/i.test(url)) {
    throw usageError(command, "an address starts with https://, and a command follows --");
  }
  const base = url
    ? { type: "http", url }
    : rest.length > 0
    ? { type: "stdio", command: rest[0], args: rest.slice(1) }
    : presetEntry(name);
  const { env = [], header = [], "bearer-token-env": bearer, transport } = flags;

  if (base.type === "stdio") {
    if (header.length > 0 || bearer || (transport ?? "stdio") !== "stdio") {
      throw usageError(command, "--header, --bearer-token-env and --transport go with an address");
    }
    const variables = env.map((written) => {
      const [, key, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(written) ?? [];
      if (!key) throw usageError(command, "--env takes NAME or NAME=VALUE");
      return [key, value ?? `\${${key}}`];
    });
    return withoutEmpty({
      ...base,
      env: { ...(base as JsonObject).env as JsonObject, ...Object.fromEntries(variables) },
    });
  }

  if (env.length > 0) throw usageError(command, "--env goes with a command");
  if (bearer && !/^[A-Za-z_]\w*$/.test(bearer)) throw usageError(command, "--bearer-token-env takes a variable's name");
  const headers = [...header, ...bearer ? [`Authorization: Bearer \${${bearer}}`] : []].map((written) => {
    const [, key, value] = /^([^:\s]+):\s*(.*)$/s.exec(written) ?? [];
    if (!key) throw usageError(command, "--header takes 'NAME: VALUE'");
    return [key, value];
  });
  return withoutEmpty({ ...base, type: transport ?? base.type, headers: Object.fromEntries(headers) });
}

export async function remove(invocation: Invocation): Promise<number> {
  const { args: [name], flags: { profile, project, "dry-run": dryRun }, session } = invocation;
  const outcome = await removeServer(session, { name, profile, project, dryRun });
  return report(
    invocation,
    outcome,
    `Removed "${name}". To bring it back: ${project ? "agb undo" : `agb restore ${name}`}`,
  );
}

export function presets(invocation: Invocation): number {
  if (invocation.flags.json) {
    printJson(invocation, { presets: [...PRESETS].map(([name, preset]) => ({ name, ...preset })) });
  } else {
    const rows = table([...PRESETS].map(([name, { description }]) => [name, description]));
    invocation.terminal.out(`${rows.join("\n")}\n\nTo add one: agb mcp add NAME`);
  }
  return EXIT.ok;
}
