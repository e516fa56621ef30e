import { runHistories } from "./histories.ts";

Deno.test("no random history loses content or needs a second sync, with links", () => runHistories(500, "auto"));
