import { restore, setAsideItems } from "../../app/restore.ts";
import { EXIT, type Invocation } from "../command.ts";
import { printJson, report } from "../report.ts";
import { styleOf, table } from "../style.ts";

/** How many versions of one item the list shows. */
const NEWEST = 3;

export async function run(invocation: Invocation): Promise<number> {
  const { args: [name], flags, session, terminal } = invocation;
  if (name !== undefined) {
    const { profile, "allow-literal": allowLiteral, "dry-run": dryRun } = flags;
    return report(invocation, await restore(session, { name, profile, allowLiteral, dryRun }), `Restored "${name}".`);
  }
  const items = setAsideItems(session);
  if (flags.json) printJson(invocation, { items });
  else if (items.length === 0) terminal.out("Nothing is set aside.");
  else {
    const versions = [...Map.groupBy(items, ({ kind, name }) => `${kind}/${name}`).values()];
    const rows = table([
      ["ID", "KIND", "NAME", "FROM"],
      ...versions.flatMap((all) => [
        ...all.slice(0, NEWEST).map(({ id, kind, name, from }) => [id, kind, name, from]),
        ...all.length > NEWEST ? [["", "", `and ${all.length - NEWEST} older; --json lists all`]] : [],
      ]),
    ]);
    terminal.out(
      styleOf(invocation).clean(`${rows.join("\n")}\n\nTo bring one back: agb restore NAME, or agb restore ID`),
    );
  }
  return EXIT.ok;
}
