import type { Command } from "../command.ts";

export const DOCTOR_COMMANDS: readonly Command[] = [{
  name: "doctor",
  summary: "Find what your agents silently ignore, and how to put it right",
  flags: ["profile", "project", "target", "live", "timeout", "json"],
  example: "agb doctor --live --timeout 10",
  load: async () => (await import("../commands/doctor.ts")).run,
}];
