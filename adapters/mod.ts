import type { Adapter } from "../core/model/adapter.ts";
import { antigravity } from "./antigravity.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";

/** The agents that need no plugin, in the order in which they are shown. */
export const BUILT_IN: Adapter[] = [claude, codex, opencode, antigravity, pi];
