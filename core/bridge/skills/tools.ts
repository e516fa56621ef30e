import { child } from "../../host/files.ts";
import type { JsonObject } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Catalogue } from "./catalogue.ts";
import { ENTRY_FILE, MEGABYTE, readSkillText, relatedFiles } from "./files.ts";
import { describe, readEntry, type Skill } from "./skill.ts";
import { dynamicNames } from "../tool_names.ts";

const FILE_BYTES = MEGABYTE;
const FILES_IN_LIST = 50;
const FILES_ON_ACTIVATION = 2000;

export interface SkillTool {
  /** Its entry in `tools/list`. */
  definition: JsonObject & { name: string };
  /** The fields of its result. It throws a `Failure` for the model to read. */
  run(args: JsonObject): JsonObject;
}

/** The three tools that are there whatever the skills are. */
export function fixedSkillTools(catalogue: Catalogue): SkillTool[] {
  const name = "The skill's name, as list_agent_skills gives it.";
  return [
    {
      definition: define("list_agent_skills", "Lists the available skills, with what each is for and its source."),
      run: () => list(catalogue),
    },
    {
      definition: define("activate_agent_skill", "Loads a skill's instructions. Follow them for the task.", { name }),
      run: (args) => activate(find(catalogue, args)),
    },
    {
      definition: define("read_agent_skill_file", "Reads a text file that belongs to a skill.", {
        name,
        path: "The file's path inside the skill, as related_files gives it.",
      }),
      run(args): JsonObject {
        const skill = find(catalogue, args);
        const path = textArgument(args, "path");
        return { name: skill.name, source: skill.source, path, ...readSkillText(skill, path, FILE_BYTES) };
      },
    },
  ];
}

/** One `activate_skill__…` tool for each skill. */
export function dynamicSkillTools(catalogue: Catalogue): SkillTool[] {
  const skills = [...catalogue.skills.values()];
  const names = dynamicNames("activate_skill", skills.map(({ name }) => [name]));
  return skills.map((skill, index) => ({
    definition: define(names[index], `Loads the skill "${skill.name}". ${skill.description}`),
    run: () => activate(skill),
  }));
}

/** Every parameter is a required string, given here with its description. */
function define(name: string, description: string, parameters: Record<string, string> = {}): SkillTool["definition"] {
  const required = Object.keys(parameters);
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string", description: parameters[key] }]));
  return {
    name,
    description,
    inputSchema: { type: "object", properties, ...required.length > 0 && { required } },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}

function textArgument(args: JsonObject, key: string): string {
  const value = args[key];
  if (typeof value === "string" && value !== "") return value;
  throw new Failure({ code: "invalid-argument", message: `"${key}" must be given, as a string` });
}

function find({ skills }: Catalogue, args: JsonObject): Skill {
  const name = textArgument(args, "name");
  const skill = skills.get(name);
  if (skill) return skill;
  const remedy = "Call list_agent_skills for their names.";
  throw new Failure({ code: "not-found", message: `there is no skill called "${name}"`, remedy });
}

function list({ sources, skills, warnings }: Catalogue): JsonObject {
  const all = [...warnings];
  return { sources, skills: [...skills.values()].map((skill) => row(skill, FILES_IN_LIST, all)), warnings: all };
}

function activate(skill: Skill): JsonObject {
  const entry = readEntry(skill);
  const warnings: string[] = [];
  return {
    ...row({ ...skill, description: describe(skill.name, entry) }, FILES_ON_ACTIVATION, warnings),
    content: entry.content,
    bytes: entry.bytes,
    ...warnings.length > 0 && { warnings },
  };
}

function row(skill: Skill, mostFiles: number, warnings: string[]): JsonObject {
  const files = attempt(() => relatedFiles(skill, mostFiles));
  if (files instanceof Failure) warnings.push(files.message);
  const { paths, isComplete } = files instanceof Failure ? { paths: [], isComplete: false } : files;
  return {
    name: skill.name,
    source: skill.source,
    source_path: skill.sourcePath,
    entry_path: child(skill.folder, ENTRY_FILE),
    description: skill.description,
    related_files: paths,
    ...!isComplete && { related_files_truncated: true },
  };
}
