import { runHistories } from "./histories.ts";

Deno.test("no random history loses content or needs a second sync, with copies", () => runHistories(500, "copy"));
