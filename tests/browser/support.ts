// The real `agb ui` in a throwaway home, and a tab of Chromium on it.

import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { launchChromium, startUi } from "../../scripts/browser.ts";
import { installTool } from "../../scripts/tools.ts";
import { ROOT, until } from "../support/home.ts";
import { SECRET } from "../web/support.ts";

const AXE = Deno.readTextFileSync(join((await installTool("axe-core", "4.14.1")).modules, "axe-core", "axe.min.js"));
const FROM_SOURCE = [Deno.execPath(), "run", "-A", "--cached-only", join(ROOT, "main.ts")];

let browser;
Deno.test.beforeAll(async () => browser = await launchChromium());
Deno.test.afterAll(() => browser.close());

/** Declare it with `await using`. It ends by checking that the page had no fault, no secret and no other host. */
export async function open(home, { view, program = FROM_SOURCE, flags = [] } = {}) {
  const ui = await startUi([...program, "ui", "--no-open", ...flags], { cwd: home.dir, env: home.childEnv() });
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(20_000);
  const [origin, token] = ui.address.split("/#token=");
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Failed to load resource/.test(line.text()) || faults.push(line.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(origin) || request.headers().referer) faults.push(`request: ${request.url()}`);
  });
  page.on("response", async (response) => {
    if ((await response.text().catch(() => "")).includes(SECRET)) faults.push(`secret: ${response.url()}`);
  });
  await page.goto(ui.address);

  const link = (name) => page.getByRole("link", { name: new RegExp(`^${name}`) }).first().click();
  if (view) await link(view);
  return {
    page,
    ui,
    token,
    link,
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    fill: (name, text) => page.getByRole("textbox", { name, exact: true }).fill(text),
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    /** Waits for the message that follows a write, and dismisses it. */
    async told(text) {
      await page.locator(".toast").getByText(text).waitFor();
      await page.getByRole("button", { name: "Dismiss" }).click();
    },
    row: (name) =>
      page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: new RegExp(`^${name}\\b`) }) }),
    item: (name) => page.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) }),
    /** Runs axe-core in both themes, the second at 800 pixels, where nothing may stick out. */
    async audit() {
      await until(async () => await page.locator(".loading").count() === 0, "the view");
      await page.evaluate(`globalThis.axe || (() => { ${AXE} }).call(globalThis)`);
      for (const [colorScheme, width] of [["dark", 800], ["light", 1280]]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 900 });
        const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
        assertEquals(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]), [], colorScheme);
        assert(await page.evaluate("document.documentElement.scrollWidth") <= width, `wider than ${width}`);
      }
    },
    async [Symbol.asyncDispose]() {
      await page.close();
      await ui.stop();
      assertEquals(faults, []);
    },
  };
}
