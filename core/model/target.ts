import type { Adapter, Layout } from "./adapter.ts";
import type { Problem } from "./problem.ts";

/** One account of one agent. */
export interface Target {
  name: string;
  adapter: Adapter;
  /** Set only for an account that has a home of its own. */
  home?: string;
  layout: Layout;
}

/** A plugin file, loaded or not. A broken one has the id that its file name suggests. */
export type Plugin = { id: string; file?: string } & ({ adapter: Adapter } | { problem: Problem });

/** A target whose adapter could not be loaded. Its rows are conflicts. */
export interface BrokenTarget {
  name: string;
  problem: Problem;
}
