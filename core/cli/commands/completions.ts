import type { Session } from "../../app/session.ts";
import { createEnvironment } from "../../host/environment.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { loadManifest } from "../../sources/manifest.ts";
import { profilesOf } from "../../sources/profile.ts";
import { openWorkspace } from "../../store/workspace.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { complete, type Names, SCRIPTS } from "../completions.ts";

export function run({ args: [written], rest, command, session, terminal }: Invocation): number {
  const shell = written.toLowerCase().replace("pwsh", "powershell");
  if (!Object.hasOwn(SCRIPTS, shell)) {
    throw usageError(command, `the shell must be one of ${Object.keys(SCRIPTS).join(", ")}`);
  }
  const lines = rest.length === 0 ? [SCRIPTS[shell]] : complete(rest, () => namesFor(session, rest));
  if (lines.length > 0) terminal.out(lines.join("\n"));
  return EXIT.ok;
}

/** From the manifest that the line being typed would use. No plugin is loaded. */
function namesFor({ workspace, adapters }: Session, words: string[]): Names {
  const after = (flag: string): string | undefined => words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
  const { vars, cwd } = workspace.environment;
  const loaded = attempt(() =>
    loadManifest(openWorkspace(createEnvironment(vars, cwd, after("--home")), after("--config")).manifest)
  );
  const manifest = loaded instanceof Failure ? undefined : loaded;
  const profiles = manifest ? profilesOf(manifest) : {};
  const listed = Object.entries(profiles).flatMap(([name, { targets }]) =>
    (after("--profile") ?? name) === name ? targets : []
  );
  return {
    profiles: Object.keys(profiles),
    targets: listed.length > 0 ? listed : adapters.map(({ id, target = id }) => target),
  };
}
