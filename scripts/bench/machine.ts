// The machine that the benchmark runs on.

import { cpus, loadavg, release } from "node:os";
import { join } from "@std/path";

/** Runs a program to its end, and gives what it printed. */
export function outputOf([program, ...args]: readonly string[], options: Deno.CommandOptions = {}): string {
  const { success, stdout, stderr } = new Deno.Command(program, { ...options, args }).outputSync();
  const decoder = new TextDecoder();
  if (!success) throw new Error(`${[program, ...args].join(" ")} failed:\n${decoder.decode(stderr)}`);
  return decoder.decode(stdout).trim();
}

/** Without this, the first `fsync` of what is timed would pay for the writes before it. */
export function flushDrive(path: string): void {
  outputOf(["sync", "--file-system", path]);
}

/** The variables of a timed Deno process. Its cache is under `folder`, since a large one slows every start. */
export function denoVariables(home: string, folder: string): Record<string, string> {
  return { HOME: home, DENO_DIR: join(folder, "deno"), DENO_NO_UPDATE_CHECK: "1" };
}

/** Fills `bin` with commands that do nothing. */
export function makeStandIns(bin: string, commands: readonly string[]): void {
  Deno.mkdirSync(bin, { recursive: true });
  for (const command of commands) Deno.symlinkSync("/bin/true", join(bin, command));
}

function fileSystemOf(folder: string): string {
  return outputOf(["df", "--output=fstype", folder]).split("\n")[1];
}

/** Outside the repository, whose `deno.json` Deno would load, and on a disk, where `fsync` has its real cost. */
export function makeScratchFolder(): string {
  const dir = Deno.env.get("AGB_BENCH_DIR") || "/var/tmp";
  if (fileSystemOf(dir) === "tmpfs") throw new Error(`${dir} is in memory. Set AGB_BENCH_DIR to a folder on a disk.`);
  return Deno.realPathSync(Deno.makeTempDirSync({ dir, prefix: "agb-bench-" }));
}

export function describeMachine(scratch: string): string {
  const memory = Math.round(Deno.systemMemoryInfo().total / 2 ** 30);
  return `${cpus()[0].model}, ${cpus().length} cores, ${memory} GiB, Linux ${release()}, ${fileSystemOf(scratch)}, ` +
    `Deno ${Deno.version.deno}. Load average at the start: ${loadavg()[0].toFixed(2)}.`;
}
