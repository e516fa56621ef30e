// Skills as plain MCP values. Read a catalogue, and read it again when one of its `watched` paths changes.

export { type Catalogue, listsAlike, readCatalogue, skillsStatus } from "./catalogue.ts";
export { SKILL_CAPABILITIES, SKILL_METHODS } from "./extension.ts";
export { dynamicSkillTools, fixedSkillTools, type SkillTool } from "./tools.ts";
