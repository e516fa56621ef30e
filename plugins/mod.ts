import type { ShippedPlugins } from "../core/model/adapter.ts";

/** The plugins that come with agb, in the order in which they are shown. */
export const SHIPPED: ShippedPlugins = {
  "gemini": () => import("./gemini.js"),
  "copilot": () => import("./copilot.js"),
  "cursor": () => import("./cursor.js"),
  "vscode": () => import("./vscode.js"),
  "claude-desktop": () => import("./claude-desktop.js"),
  "windsurf": () => import("./windsurf.js"),
  "zed": () => import("./zed.js"),
};
