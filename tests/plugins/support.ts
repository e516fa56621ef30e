import { pluginTemplate } from "../../core/sources/plugins/template.ts";

export const PLUGINS = ".config/agentbridge/plugins";

/** The source of a working plugin, with `changes`, which are members of an object literal, laid over it. */
export function pluginText(id, changes = "") {
  return `${pluginTemplate(id).replace("export default", "const base =")}export default { ...base, ${changes} };\n`;
}

/** The source of a plugin that leaves a file behind when it is run. */
export function tellTale(home, id) {
  return `Deno.writeTextFileSync(${JSON.stringify(home.path(`ran-${id}`))}, "");\n${pluginText(id)}`;
}
