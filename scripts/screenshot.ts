// `deno task screenshot` takes the README's picture of the page, from a demo home.

import { dirname, fromFileUrl, join } from "@std/path";
import { launchChromium, startUi } from "./browser.ts";
import { bundle } from "./bundle.ts";
import { makeDemo } from "./screenshot_demo.ts";

const OUTPUT = fromFileUrl(new URL("../docs/images/overview.png", import.meta.url));

const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agb-demo-" }));
try {
  const args = ["run", "-A", "--no-config", await bundle(join(home, "agb.js"))];
  const options = { cwd: home, env: { HOME: home, DENO_NO_UPDATE_CHECK: "1" } };
  await makeDemo(home, async () => {
    const sync = new Deno.Command(Deno.execPath(), { ...options, args: [...args, "sync"], clearEnv: true });
    const { success, stderr } = await sync.output();
    if (!success) throw new Error(`The demo's sync failed:\n${new TextDecoder().decode(stderr)}`);
  });
  await using ui = await startUi([Deno.execPath(), ...args, "ui", "--no-open"], options);
  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 980 }, deviceScaleFactor: 1.5 });
  await page.goto(ui.address);
  await page.waitForSelector("table");
  if ((await page.evaluate<string>("document.body.innerText")).includes(home)) throw new Error("The page shows a path");
  Deno.mkdirSync(dirname(OUTPUT), { recursive: true });
  await page.screenshot({ path: OUTPUT });
  console.log(OUTPUT);
} finally {
  Deno.removeSync(home, { recursive: true });
}
