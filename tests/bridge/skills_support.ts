import { fixedSkillTools, readCatalogue, SKILL_METHODS } from "../../core/bridge/skills/mod.ts";
import { createEnvironment } from "../../core/host/environment.ts";

export const PROJECT = "app/.agents/skills";
export const MANAGED = ".config/agentbridge/skills";
export const USER = ".config/agents/skills";

/** The skills of a home as they are now, with the project in `app`. */
export function skillsIn(home, settings = {}) {
  const skills = { enabled: true, directory: home.path(MANAGED), named: new Map(), ...settings };
  const catalogue = readCatalogue(
    { skills },
    home.path("app"),
    createEnvironment({ HOME: home.dir, ...home.vars }, home.dir),
  );
  const [list, activate, read] = fixedSkillTools(catalogue);
  return {
    catalogue,
    list: () => list.run({}),
    activate: (name) => activate.run({ name }),
    read: (name, path) => read.run({ name, path }),
    ask: (method, params = {}) => SKILL_METHODS.get(method)(catalogue, params),
  };
}
