// The tools that the server scenarios call, as their descriptions have them.

import { MissingRequiredClientCapabilityError, ProtocolError } from "@modelcontextprotocol/server";
import { PIXEL } from "../bridge/support/toy.ts";

export const text = (text) => ({ type: "text", text });
const says = (words) => ({ content: [text(words)] });
const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });

export const form = (message, properties) => ({
  method: "elicitation/create",
  params: { message, requestedSchema: { type: "object", properties } },
});
const sample = (prompt) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 },
});
const STRING = { type: "string" };
const NAME = form("What is your name?", { name: STRING });
const ROOTS = { method: "roots/list", params: {} };
const SEAL = crypto.randomUUID();

/** Asks until every question has its answer, and then gives `finish(answers)`. */
export function needing(inputRequests, finish = (answers) => says(JSON.stringify(answers)), requestState) {
  return (_, request) => {
    const given = request.requestState();
    if (requestState && given && given !== requestState) throw new ProtocolError(-32602, "The state was altered");
    return Object.keys(inputRequests).every((key) => request.inputResponses?.[key])
      ? finish(request.inputResponses)
      : { resultType: "input_required", inputRequests, ...requestState && { requestState } };
  };
}

const eliciting = (properties) => async ({ message = "Please fill this in" }, request) => {
  const { action, content } = await request.send(form(message, properties));
  return says(`Elicitation completed: action=${action}, content=${JSON.stringify(content)}`);
};
const titled = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));
const capabilitiesOf = (request) => request.envelope?.["io.modelcontextprotocol/clientCapabilities"] ?? {};

async function logging(_, request) {
  for (const line of ["Tool execution started", "Tool processing data", "Tool execution completed"]) {
    await request.log("info", line);
    await pause();
  }
  return says("Logged.");
}

/** Each takes its arguments, the SDK's request, and a way to announce changes. */
export const TOOLS = {
  test_simple_text: () => says("This is a simple text response for testing."),
  test_image_content: () => ({ content: [PIXEL] }),
  test_audio_content: () => ({ content: [{ type: "audio", mimeType: "audio/wav", data: btoa("RIFF") }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [text("Mixed:"), PIXEL, embedded("test://mixed-content-resource")] }),
  test_error_handling: () => ({ isError: true, ...says("This tool intentionally returns an error for testing") }),
  test_tool_with_logging: logging,
  test_logging_tool: logging,
  async test_tool_with_progress(_, { _meta: { progressToken } = {}, notify }) {
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
      await pause();
    }
    return says("Done.");
  },
  test_sampling: async ({ prompt }, request) =>
    says(`LLM response: ${(await request.send(sample(prompt))).content.text}`),
  test_elicitation: eliciting({ username: STRING, email: STRING }),
  test_elicitation_sep1034_defaults: eliciting({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: eliciting({
    untitledSingle: { type: "string", enum: ["option1", "option2", "option3"] },
    titledSingle: { type: "string", oneOf: titled("value1", "value2", "value3") },
    legacyEnum: { type: "string", enum: ["opt1", "opt2", "opt3"], enumNames: ["One", "Two", "Three"] },
    untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2", "option3"] } },
    titledMulti: { type: "array", items: { anyOf: titled("value1", "value2", "value3") } },
  }),
  test_missing_capability(_, request) {
    if (capabilitiesOf(request).sampling) return says("Capable.");
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } });
  },
  test_trigger_tool_change: (_args, _request, announce) => (announce("tools"), says("Announced.")),
  test_trigger_prompt_change: (_args, _request, announce) => (announce("prompts"), says("Announced.")),
  test_streaming_elicitation: needing({ user_name: NAME }),
  test_input_required_result_elicitation: needing({ user_name: NAME }),
  test_input_required_result_sampling: needing({ capital_question: sample("What is the capital of France?") }),
  test_input_required_result_list_roots: needing({ client_roots: ROOTS }),
  test_input_required_result_request_state: needing(
    { confirm: form("Please confirm", { ok: { type: "boolean" } }) },
    () => says("state-ok"),
    SEAL,
  ),
  test_input_required_result_tampered_state: needing({ user_name: NAME }, undefined, SEAL),
  test_input_required_result_multiple_inputs: needing(
    { user_name: NAME, greeting: sample("Generate a greeting"), client_roots: ROOTS },
    undefined,
    SEAL,
  ),
  test_input_required_result_multi_round(args, request) {
    const second = { step2: form("What is your favorite color?", { color: STRING }) };
    if (request.requestState() === "two") return needing(second, undefined, "two")(args, request);
    const next = () => ({ resultType: "input_required", inputRequests: second, requestState: "two" });
    return needing({ step1: NAME }, next, "one")(args, request);
  },
  test_input_required_result_capabilities(args, request) {
    const { sampling, elicitation } = capabilitiesOf(request);
    return needing({ ...sampling && { greeting: sample("Greet me") }, ...elicitation && { name: NAME } })(
      args,
      request,
    );
  },
};
