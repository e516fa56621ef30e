// Usage: server.ts FOLDER NAME QUORUM. Notes its process in FOLDER, and answers once QUORUM servers have done so.

import { createInterface } from "node:readline";
import { stdin } from "node:process";
import { answer } from "../agents/support/mock_mcp.ts";

const [folder, name, quorum] = Deno.args;
Deno.writeTextFileSync(`${folder}/${name}.${Deno.pid}`, Deno.cwd());
while ([...Deno.readDirSync(folder)].length < Number(quorum)) await new Promise((resolve) => setTimeout(resolve, 50));

for await (const line of createInterface({ input: stdin })) {
  const reply = answer(JSON.parse(line));
  if (reply) console.log(reply);
}
