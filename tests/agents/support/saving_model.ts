// Usage: saving_model.ts COMMAND [ARG…]. Runs Claude Code against a model that writes `fact.md` into the memory folder
// which the prompt names, and then stops.

function reply(prompt: string): ({ type: string } & Record<string, unknown>)[] {
  const folder = /\/[\w./-]+\/memory(?=\/)/.exec(prompt)?.[0];
  const saves = folder !== undefined && !prompt.includes('"tool_result"');
  const input = JSON.stringify({ file_path: `${folder}/fact.md`, content: "Saved.\n" });
  const [block, delta] = saves
    ? [{ type: "tool_use", id: "save", name: "Write", input: {} }, { type: "input_json_delta", partial_json: input }]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: crypto.randomUUID(), type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: saves ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

const model = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  if (new URL(request.url).pathname !== "/v1/messages") return new Response(null, { status: 404 });
  const events = reply(await request.text()).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
});

const [command, ...args] = Deno.args;
const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.addr.port}` };
Deno.exit((await new Deno.Command(command, { args, env }).spawn().status).code);
