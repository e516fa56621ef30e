import { afterSeconds, type Timer } from "../../host/timing.ts";
import type { JsonObject } from "../../model/json.ts";
import { CODE, failed, type Id, objectOf, type Outcome, toolError } from "../protocol/messages.ts";
import { PROGRESS } from "../protocol/revisions.ts";
import type { Call, Withdraw } from "../protocol/service.ts";
import type { Redactor } from "../redact.ts";
import type { Answer, Connection, Waiter } from "./connection.ts";
import { askClient } from "./questions.ts";

const MOST_ROUNDS_OF_QUESTIONS = 25;
/** A modern server may ask for nothing but to be called again. */
const POLL_SECONDS = 0.25;

/** What a relay needs of its server. */
export interface Route {
  readonly name: string;
  readonly timeoutSeconds?: number;
  readonly redactor: Redactor;
  /** Connects if need be, and then calls `sendOn` or `fail`. */
  dispatch(relay: Relay): void;
  onEnd(): void;
}

/** One client's call on its way to a server and back. */
export class Relay implements Waiter {
  onProgress?: (params: JsonObject) => void;
  /** Changes a result before the client gets it. */
  refine?: (result: JsonObject) => JsonObject;
  #sent?: { connection: Connection; id: Id };
  #timer?: Timer;
  #withdrawals?: Withdraw[];
  #rounds = 0;
  #wasResent = false;
  #isOver = false;

  constructor(private readonly route: Route, readonly call: Call, public params: JsonObject) {
    // V8 puts a function literal that is assigned to a property straight into the old generation. From there it would
    // keep each finished call alive until a full collection.
    call.onCancel = this.#end.bind(this);
    if (route.timeoutSeconds || objectOf(params._meta).progressToken !== undefined) {
      this.onProgress = this.#passProgress.bind(this);
    }
  }

  sendOn(connection: Connection, headers?: Record<string, string>): void {
    if (this.#isOver) return;
    this.#sent = { connection, id: connection.send(this.call.method, this.params, this, headers) };
    this.touch();
  }

  /** Starts the timeout anew. Time that a person takes over a question does not count. */
  touch(): void {
    const { name, timeoutSeconds } = this.route;
    if (!timeoutSeconds) return;
    clearTimeout(this.#timer);
    this.#timer = afterSeconds(timeoutSeconds, () => {
      if (this.#sent?.connection.questions.size) return this.touch();
      this.fail(
        `"${name}" gave no reply or progress for ${timeoutSeconds} s\nRaise its "timeoutSeconds" to wait longer.`,
      );
    });
  }

  settle(answer: Answer): void {
    const { result, error, fault } = answer;
    this.#sent = undefined;
    clearTimeout(this.#timer);
    if (fault === "stale" && !this.#wasResent) {
      this.#wasResent = true;
      this.route.dispatch(this);
    } else if (error && fault) this.fail(error.message);
    else if (error || result.isError) this.reply(this.route.redactor.json(answer));
    else if (result.resultType === "input_required" && this.call.client.era === "legacy") this.#gatherInput(result);
    else this.reply(this.refine ? { result: this.refine(result) } : answer);
  }

  /** Ends the call with the bridge's own word on why. */
  fail(reason: string): void {
    const text = this.route.redactor.text(reason);
    this.reply(this.call.method === "tools/call" ? toolError(text) : failed(CODE.internal, text), "Timed out");
  }

  reply(outcome: Outcome, reasonToCancel?: string): void {
    if (this.#end(reasonToCancel)) this.call.reply(outcome);
  }

  #passProgress(progress: JsonObject): void {
    this.touch();
    this.call.notify(PROGRESS, progress.message ? this.route.redactor.json(progress) : progress);
  }

  /** False if it had ended already. */
  #end(reason?: string): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    clearTimeout(this.#timer);
    this.#sent?.connection.cancel(this.#sent.id, reason);
    this.#withdrawals?.forEach((withdraw) => withdraw());
    this.route.onEnd();
    return true;
  }

  /** A legacy client is asked a modern server's questions one by one, and the call is made again with the answers. */
  #gatherInput({ inputRequests, requestState }: JsonObject): void {
    const { inputResponses: _answers, requestState: _state, ...original } = this.params;
    const questions = Object.entries(objectOf(inputRequests));
    const inputResponses: JsonObject = {};
    this.params = { ...original, ...questions.length > 0 && { inputResponses } };
    if (requestState !== undefined) this.params.requestState = requestState;
    if (questions.length === 0) return void (this.#timer = afterSeconds(POLL_SECONDS, () => this.route.dispatch(this)));
    if (++this.#rounds > MOST_ROUNDS_OF_QUESTIONS) {
      return this.fail(`"${this.route.name}" never stops asking for input`);
    }
    let unanswered = questions.length;
    this.#withdrawals = questions.map(([key, question]) => {
      const { method, params } = objectOf(question);
      return askClient(this.call, String(method), objectOf(params), ({ result, error }) => {
        if (error) return this.fail(`"${this.route.name}" needs input that the client did not give: ${error.message}`);
        inputResponses[key] = result;
        if (--unanswered === 0) this.route.dispatch(this);
      });
    });
    // One question may have failed before the others were put.
    if (this.#isOver) this.#withdrawals.forEach((withdraw) => withdraw());
  }
}
