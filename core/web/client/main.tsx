/// <reference lib="dom" />

import { render } from "preact";
import { App } from "./app.tsx";
import { call, enter } from "./calls.ts";
import { followChanges } from "./live.ts";

await enter();
const [about] = await Promise.all([call("about", {}).catch(() => undefined), followChanges()]);
render(<App about={about} />, document.body);
// Pasting a new launch's address into an open tab changes only the fragment, which loads nothing.
addEventListener("hashchange", () => /^#\w+=/.test(location.hash) && location.reload());
