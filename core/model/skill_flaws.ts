/** What can make an agent skip a skill without a word: each as a finding about SKILL.md, and its remedy. */
export const SKILL_FLAWS = {
  "no-front-matter": ["has no front matter", 'Start it with "name" and "description" between two --- lines.'],
  "invalid-yaml": ["has front matter that is not valid YAML", "Correct the lines between the two --- lines."],
  "unquoted-colon": ['has an unquoted ": " in its front matter', "Put that value in double quotes."],
  "unquoted-symbol": [
    "has a value in its front matter that starts with [, {, @ or ` and is not valid YAML",
    "Put that value in double quotes.",
  ],
  "no-name": ['has no "name" in its front matter', "Add one."],
  "no-description": ['has no "description" in its front matter', "Add one."],
  "long-description": ["has a description of over 1024 characters", "Shorten it."],
  "bom": ["starts with a byte order mark", "Save it as UTF-8 without one."],
  "linked-file": ["is a link", "Make it a real file; its folder may be a link."],
  "miscased-file": ["is not spelled exactly SKILL.md", "Rename it."],
  "nested": ["is more than one folder deep", "Move its folder, or link to it, directly in the skills folder."],
  "dot-folder": ["is in a folder whose name starts with a dot", "Rename the folder, if the skill is wanted."],
} as const;

export type SkillFlaw = keyof typeof SKILL_FLAWS;
