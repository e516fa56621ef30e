import { type Diagnosis, doctor } from "../../app/doctor.ts";
import type { Finding } from "../../app/doctor/finding.ts";
import type { Connected } from "../../app/doctor/live.ts";
import { EXIT, type Invocation, usageError } from "../command.ts";
import { printJson } from "../report.ts";
import { type Colour, count, indented, type Style, styleOf, table } from "../style.ts";

const FOUND_FAILURE = 1;
const LONGEST_TIMEOUT_SECONDS = 3600;
const COLOURS: Record<Connected["status"], Colour> = {
  ok: "green",
  failed: "red",
  needs_login: "yellow",
  untrusted: "yellow",
};

export async function run(invocation: Invocation): Promise<number> {
  const { flags: { profile, project, target: targets, live, json }, session, terminal } = invocation;
  const diagnosis = await doctor(session, { profile, project, targets, live, timeoutSeconds: timeoutOf(invocation) });
  if (json) printJson(invocation, { ...diagnosis, profile: diagnosis.profile ?? null, errors: [] });
  else {
    const style = styleOf(invocation);
    const { servers, findings } = diagnosis;
    const blocks = [...servers ? [serverTable(style, servers)] : [], ...findings.map((one) => describe(style, one))];
    terminal.out([...blocks, style.clean(summary(diagnosis))].join("\n\n"));
  }
  return diagnosis.ok ? EXIT.ok : FOUND_FAILURE;
}

function timeoutOf({ command, flags: { live, timeout } }: Invocation): number | undefined {
  if (timeout === undefined) return undefined;
  if (!live) throw usageError(command, "--timeout goes with --live");
  const seconds = Number(timeout);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return seconds;
  throw usageError(command, `--timeout takes a number of seconds, above 0 and at most ${LONGEST_TIMEOUT_SECONDS}`);
}

function describe({ clean, paint }: Style, { level, targets, places, message, remedy }: Finding): string {
  const whom = targets.length > 0 ? `${paint("bold", clean(targets.join(", ")))}: ` : "";
  const details = [...places.map((place) => paint("dim", clean(place))), clean(remedy)];
  return `${paint(level === "fail" ? "red" : "yellow", level)}  ${whom}${
    indented([clean(message), ...details].join("\n"), "      ").trimStart()
  }`;
}

function serverTable({ clean, paint }: Style, servers: Connected[]): string {
  if (servers.length === 0) return "There is no server to connect to.";
  const rows = servers.map(({ names, targets, status, tools, milliseconds, login }) => [
    clean(names.join(", ")),
    status.replace("_", " "),
    String(tools ?? "-"),
    milliseconds === undefined ? "-" : `${milliseconds} ms`,
    login === "agent" ? "in the agent" : login?.replace("_", " ") ?? "-",
    clean(targets.join(", ") || "the bridge"),
  ]);
  return table(
    [["server", "status", "tools", "time", "login", "used by"], ...rows],
    "",
    (cell, row, column) =>
      row === 0 ? paint("bold", cell) : column === 1 ? paint(COLOURS[servers[row - 1].status], cell) : cell,
  ).join("\n");
}

function summary({ profile, targets, project, findings }: Diagnosis): string {
  const failures = findings.filter(({ level }) => level === "fail").length;
  const names = targets.map(({ name }) => name).join(", ");
  const nobody = profile === undefined ? "No agent was found." : `Profile "${profile}" lists no targets.`;
  const checked = names ? `Checked ${names}${project ? ` in ${project}` : ""}.` : nobody;
  if (findings.length === 0) return names ? `${checked} Nothing is wrong.` : checked;
  return `${checked} ${count(failures, "failure")}, ${count(findings.length - failures, "warning")}.`;
}
