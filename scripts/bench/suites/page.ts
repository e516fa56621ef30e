// How soon the web page can be used with 200 servers and 500 skills, and how quickly it filters them.

import { join } from "@std/path";
import { delay } from "../../../core/host/timing.ts";
import { type Browser, launchChromium, startUi } from "../../browser.ts";
import { denoVariables, outputOf } from "../machine.ts";
import { median } from "../measure.ts";
import { formatNumber, type Suite } from "../suite.ts";
import { agbShared, inPlaceOfSync } from "../sync/agb.ts";
import { checkHome, resetHome } from "../sync/contender.ts";
import { makeWorkload } from "../sync/workload.ts";

const ROUNDS = 7;
/** Chromium is busy with a new window of its own for a while, which is no part of the page's time. */
const SETTLING_MS = 2000;
const QUERY = "skill-499";

const PAINTED = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))";

/** Runs in the page. Gives the milliseconds from the start of its loading to the first paint of the grid. */
const AWAIT_GRID = `(async () => {
  while (!document.querySelector("[role=switch]")) await new Promise((resolve) => setTimeout(resolve, 2));
  await ${PAINTED};
  return performance.now();
})()`;

/** Runs in the page. Types the query and deletes it again, and gives each key's time to the next paint. */
const TYPE_QUERY = `(async () => {
  const field = document.querySelector("[type=search]");
  const typed = [..."${QUERY}"].map((_, index) => "${QUERY}".slice(0, index + 1));
  const keys = [];
  for (const text of [...typed, ...typed.toReversed().slice(1), ""]) {
    const start = performance.now();
    field.value = text;
    field.dispatchEvent(new Event("input"));
    await ${PAINTED};
    keys.push({ text, time: performance.now() - start, tally: document.querySelector(".tally").textContent });
  }
  return keys;
})()`;

type Key = { text: string; time: number; tally: string };
type Round = { address: number; grid: number; key: number };

export const pageSuite: Suite = async ({ agb, scratch }) => {
  const workload = makeWorkload("large");
  const contender = agbShared(agb, workload, "auto");
  const home = join(scratch, "home");
  const options = { cwd: home, env: denoVariables(home, scratch) };
  resetHome(home, contender);
  outputOf(contender.command, { ...options, clearEnv: true });
  checkHome(home, contender, workload);

  await using browser = await launchChromium();
  const rounds: Round[] = [];
  const command = inPlaceOfSync(contender, "ui", "--no-open");
  while (rounds.length < ROUNDS) rounds.push(await takeRound(browser, command, options));
  const [address, grid, key] = (["address", "grid", "key"] as const).map((name) =>
    median(rounds.map((one) => one[name]))
  );
  return {
    title: "The page, with 200 servers and 500 skills",
    table: [
      ["Step", "Wall, ms"],
      ["from the command to its address", formatNumber(address)],
      ["from the address to the painted grid", formatNumber(grid)],
      ["from a key in the search to the next paint, slowest key", formatNumber(key)],
    ],
    goals: [
      { name: "Usable, from the command", value: address + grid, bound: "under", limit: 1000, unit: " ms" },
      { name: "Slowest key", value: key, bound: "under", limit: 100, unit: " ms" },
    ],
  };
};

/** Each round has a new process and a new tab, so that nothing is warm but the disk. */
async function takeRound(browser: Browser, command: string[], options: Parameters<typeof startUi>[1]): Promise<Round> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await delay(SETTLING_MS);
  const start = performance.now();
  await using ui = await startUi(command, options);
  const address = performance.now() - start;
  await page.goto(ui.address);
  const grid = await page.evaluate<number>(AWAIT_GRID);
  const keys = await page.evaluate<Key[]>(TYPE_QUERY);
  await page.close();
  const { tally } = keys.find(({ text }) => text === QUERY)!;
  if (tally !== "1 of 701 items") throw new Error(`The search found ${tally}`);
  return { address, grid, key: Math.max(...keys.map(({ time }) => time)) };
}
