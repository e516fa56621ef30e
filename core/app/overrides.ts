// Editing a profile's `overrides` in the manifest.

import { editConfig } from "../formats/edit.ts";
import { realPath, refuseReadOnly } from "../host/files.ts";
import { type JsonObject, sameValue, valueAt } from "../model/json.ts";
import { editStep, type Step, type ValueChange } from "../model/plan.ts";
import { type Manifest, parseManifest } from "../sources/manifest.ts";
import { type Profile, profilesOf } from "../sources/profile.ts";

/** The keys that an override gets. One that holds `undefined` is taken away. */
export type Setting = { enabled: boolean | undefined; hidden?: true };

/** The length of the key path of `overrides`. */
const OVERRIDES_DEPTH = 4;

/** The steps that give one item these settings, by target, and the manifest as it will then be. */
export function editOverrides(
  profile: Profile,
  { kind, name }: { kind: "mcp" | "skill"; name: string },
  settings: Map<string, Setting>,
): { steps: Step[]; manifest: Manifest } {
  let { manifest } = profile;
  const file = { path: realPath(manifest.path), format: "jsonc" } as const;
  refuseReadOnly(file.path);
  const steps: Step[] = [];
  for (const [target, setting] of settings) {
    for (const [key, value] of Object.entries(setting)) {
      const path = [...overridePath(profile, target), `${kind}s`, name, key];
      if (sameValue(valueAt(manifest.raw, path), value)) continue;
      const change = value === undefined ? removal(manifest, path) : changeAt(manifest, path, value);
      steps.push(editStep(file, change));
      manifest = parseManifest(manifest.path, textAfter(manifest, change));
    }
  }
  return { steps, manifest };
}

/** The manifest may spell a target in another letter case. */
function overridePath({ manifest, name, serverOverrides }: Profile, target: string): string[] {
  const written = Object.keys(profilesOf(manifest)[name].overrides ?? {});
  const alike = serverOverrides.has(target) && !written.includes(target) &&
    written.find((key) => key.toLowerCase() === target.toLowerCase());
  return ["setup", "profiles", name, "overrides", alike || target];
}

function changeAt({ raw }: Manifest, path: string[], after?: boolean): ValueChange {
  return { path, before: valueAt(raw, path), after };
}

function textAfter({ text, path: file }: Manifest, { path, after }: ValueChange): string {
  return editConfig(text, "jsonc", [{ path, value: after }], file);
}

/** Takes a key away, with the objects of `overrides` that held nothing else, not even a comment. */
function removal(manifest: Manifest, path: string[]): ValueChange {
  const commentsAfter = (path: string[]): number =>
    textAfter(manifest, changeAt(manifest, path)).split(/\/[/*]/).length;
  const parent = path.slice(0, -1);
  const isAlone = parent.length >= OVERRIDES_DEPTH &&
    Object.keys(valueAt(manifest.raw, parent) as JsonObject).length === 1;
  return isAlone && commentsAfter(parent) === commentsAfter(path)
    ? removal(manifest, parent)
    : changeAt(manifest, path);
}
