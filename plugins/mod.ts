import type { ShippedPlugins } from "../core/model/adapter.ts";

export const SHIPPED: ShippedPlugins = {};
