import { dirname, join } from "@std/path";
import { type Platform, platformOf } from "../formats/executable.ts";
import { expandPath } from "../host/environment.ts";
import { isInside, listFolder, lstatOf, readBytes, readText, realPath } from "../host/files.ts";
import { createFolder, type FileOptions, remove, replaceFile } from "../host/write.ts";
import { attempt, Failure } from "../model/problem.ts";
import { KIT_MARKER, kitAround } from "../store/workspace.ts";
import { BATCH_LAUNCHER, kitManifest, LAUNCHER_MARK, SHELL_LAUNCHER } from "./kit_files.ts";
import type { Session } from "./session.ts";
import { isDryRunForced } from "./transact.ts";

export interface KitResult {
  kit: string;
  platform: Platform;
  applied: boolean;
}

const EXECUTABLE = { mode: 0o755 };

function write(path: string, content: string | Uint8Array, options: FileOptions = {}): void {
  createFolder(dirname(path));
  replaceFile(path, `${path}.new`, content, options);
}

function binaryPath(kit: string, platform: Platform, name: "agb" | "deno"): string {
  return join(kit, "bin", platform, platform.startsWith("windows") ? `${name}.exe` : name);
}

function bundlePath(kit: string): string {
  return join(kit, "bin", "agb.js");
}

/** Makes a kit, or renews the program in one. Data that is already there stays. It can be run again if cut short. */
export async function initKit(session: Session, written: string): Promise<KitResult> {
  const { workspace, workspace: { environment }, program, adapters } = session;
  const kit = realPath(expandPath(environment, environment.cwd, written));
  const data = join(kit, "data");
  if (!kitAround(data)) refuseForeignFiles(kit);
  const { platform, bytes } = readExecutable(program.executable);
  if (isDryRunForced(workspace)) return { kit, platform, applied: false };
  const script = program.script && await bundleOf(program.executable, program.script);

  const starters = {
    [KIT_MARKER]: '{ "version": 1 }\n',
    "config.json": kitManifest(adapters),
    "shared/AGENTS.md": "",
    "shared/mcp.json": '{\n  "mcpServers": {}\n}\n',
  };
  for (const [name, text] of Object.entries(starters)) if (!lstatOf(join(data, name))) write(join(data, name), text);
  createFolder(join(data, "shared", "skills"));
  for (const { id, target = id } of adapters) createFolder(join(data, "homes", target));

  // A kit's own program has nothing to renew, and Windows would not let it be replaced.
  if (!isInside(join(kit, "bin"), realPath(program.executable))) {
    write(binaryPath(kit, platform, script ? "deno" : "agb"), bytes, EXECUTABLE);
    if (script) {
      write(bundlePath(kit), script);
      // The launcher prefers an executable, so an older one must not stay in front of the new bundle.
      remove(binaryPath(kit, platform, "agb"));
    }
  }
  write(join(kit, "agb"), SHELL_LAUNCHER, EXECUTABLE);
  write(join(kit, "agb.cmd"), BATCH_LAUNCHER);
  return { kit, platform, applied: true };
}

function refuseForeignFiles(kit: string): void {
  const isLauncher = (path: string): boolean => attempt(() => readText(path)?.includes(LAUNCHER_MARK)) === true;
  const inTheWay = [
    ...["agb", "agb.cmd"].map((name) => join(kit, name)).filter((path) => lstatOf(path) && !isLauncher(path)),
    ...["bin", "data"].map((name) => join(kit, name)).filter((path) =>
      listFolder(path)?.some(({ name }) => !name.endsWith(".new"))
    ),
  ];
  if (inTheWay.length === 0) return;
  throw new Failure({
    code: "not-a-kit",
    where: inTheWay[0],
    message: "it is in the way of the kit",
    remedy: "Choose a new or empty folder.",
  });
}

function readExecutable(path: string): { platform: Platform; bytes: Uint8Array } {
  const bytes = readBytes(path);
  const platform = bytes && platformOf(bytes);
  if (platform) return { platform, bytes };
  const message = bytes ? "it is not an executable for Linux, macOS or Windows on x64 or Arm" : "there is no such file";
  throw new Failure({
    code: "not-executable",
    where: path,
    message,
    remedy: "Name the agb executable of that system.",
  });
}

/** The bundle's text. In a checkout it has to be built first. */
async function bundleOf(deno: string, script: string): Promise<Uint8Array> {
  if (!script.endsWith(".ts")) return readBytes(script)!;
  const root = dirname(script);
  const output = Deno.makeTempFileSync({ suffix: ".js" });
  try {
    const args = ["run", "-A", "--config", join(root, "deno.json"), join(root, "scripts", "bundle.ts"), output];
    const { success, stderr } = await new Deno.Command(deno, { args }).output();
    if (success) return readBytes(output)!;
    const message = `the bundle could not be built: ${new TextDecoder().decode(stderr).trim()}`;
    throw new Failure({ code: "no-bundle", where: root, message, remedy: "Try: deno task bundle" });
  } finally {
    remove(output);
  }
}

export function addPlatform({ workspace }: Session, file: string, kitFlag?: string): KitResult {
  const { environment } = workspace;
  const pathOf = (written: string): string => realPath(expandPath(environment, environment.cwd, written));
  const kit = kitFlag === undefined ? workspace.kit : kitAround(join(pathOf(kitFlag), "data"));
  if (!kit) {
    const remedy = "Run this with the kit's own agb, or name the kit with --kit DIR.";
    throw new Failure({ code: "no-kit", where: kitFlag, message: "there is no kit here", remedy });
  }
  const { platform, bytes } = readExecutable(pathOf(file));
  const isDeno = /(^|[\\/])deno(\.exe)?$/i.test(file);
  if (isDeno && !lstatOf(bundlePath(kit))) {
    const message = "this kit was made from an executable, so it has no bundle for Deno to run";
    throw new Failure({ code: "no-bundle", where: kit, message, remedy: "Name the agb executable of that system." });
  }
  const applied = !isDryRunForced(workspace);
  if (applied) write(binaryPath(kit, platform, isDeno ? "deno" : "agb"), bytes, EXECUTABLE);
  return { kit, platform, applied };
}
