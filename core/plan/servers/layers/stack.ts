// The config files that an agent merges for one target.

import { loadConfig } from "../../../host/config_file.ts";
import { realPath } from "../../../host/files.ts";
import type { ServersLayout } from "../../../model/adapter.ts";
import { type Json, type JsonObject, valueAt } from "../../../model/json.ts";
import { memoize } from "../../../model/memo.ts";
import { merged } from "../../../model/merged.ts";
import type { ConfigFile } from "../../../model/plan.ts";
import type { Target } from "../../../model/target.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { placeKey } from "../../places.ts";
import { mainFile } from "../board.ts";

/** One map of servers. Its key is that of its place, if the profile has one there. */
export interface Layer {
  key: string;
  file: ConfigFile;
  at: string[];
  /** What is there now. */
  content(): Json | undefined;
}

/** Both lists have the weakest layer first. */
export interface Stack {
  target: Target;
  beneath: NonNullable<ServersLayout["beneath"]>;
  lower: Layer[];
  own: Layer[];
  /** The one of its own in which agb adds entries. */
  main: Layer;
}

export function stackOf(workspace: Workspace, target: Target): Stack {
  const layout = target.layout.servers!;
  const { format, alsoAt, alsoReads = [] } = layout;
  const load = memoize((path: string): JsonObject => loadConfig({ path, format }).value);
  const layersIn = (paths: string[]): Layer[] =>
    paths.flatMap((path) =>
      (alsoAt ? [layout.at, alsoAt] : [layout.at]).map((at) => ({
        key: placeKey(workspace, path, at),
        file: { path, format },
        at,
        content: () => valueAt(load(path), at),
      }))
    ).reverse();
  const files = [...new Set([mainFile(layout), ...alsoReads].map(realPath))];
  const own = layersIn(files);
  // An account's home may be the default folder itself.
  const lower = layersIn([...new Set(layout.beneath!.files.map(realPath))].filter((path) => !files.includes(path)));
  return { target, beneath: layout.beneath!, lower, own, main: own.at(-1)! };
}

export function entryIn(layer: Layer, name: string): Json | undefined {
  return valueAt(layer.content(), [name]);
}

/** The entry that the agent makes of these layers. */
export function entryOver(layers: Layer[], entryOf: (layer: Layer) => Json | undefined): Json | undefined {
  return layers.map(entryOf).reduce(merged, undefined);
}
