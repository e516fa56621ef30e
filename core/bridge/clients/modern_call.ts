// A legacy server asks its question and waits. A modern client can only be told that input is required, and then sends
// its request again with the answers. Between the two requests the call is parked here.

import { isObject, type JsonObject } from "../../model/json.ts";
import { CODE, failed, objectOf, type Outcome } from "../protocol/messages.ts";
import type { Withdraw } from "../protocol/service.ts";
import { type Arrival, ClientCall } from "./calls.ts";

const STATE_PREFIX = "agb-parked:";
/** A person may be filling in a form. A client that never comes back must not hold the call for ever. */
const PARKING_MS = 30 * 60_000;

/** Parked calls by their `requestState`, which cannot be guessed. */
export type Parking = Map<string, ModernCall>;

type Question = { request: JsonObject; onAnswer(outcome: Outcome): void };

/** A call of a modern client, which may span several of its requests. */
export class ModernCall extends ClientCall {
  #questions?: Map<string, Question>;
  #asked = 0;
  /** What the server replied while the call was parked. */
  #early?: Outcome;
  #expiry?: ReturnType<typeof setTimeout>;

  constructor(owner: object, arrival: Arrival, private readonly parking: Parking) {
    super(owner, arrival);
  }

  /** Continues the parked call that a request refers to. False if its state is not one of the bridge's. */
  static resume(parking: Parking, arrival: Arrival, refuse: (outcome: Outcome) => void): boolean {
    const state = arrival.params.requestState;
    if (typeof state !== "string" || !state.startsWith(STATE_PREFIX)) return false;
    const call = parking.get(state);
    if (call?.method === arrival.method && call.params.name === arrival.params.name) {
      parking.delete(state);
      call.#continueWith(arrival);
    } else refuse(failed(CODE.invalidParams, "The requestState is unknown or has expired. Make the call anew."));
    return true;
  }

  ask(method: string, params: JsonObject = {}, onAnswer: (outcome: Outcome) => void): Withdraw {
    const key = `input-${++this.#asked}`;
    (this.#questions ??= new Map()).set(key, { request: { method, params }, onAnswer });
    // Questions that came together go out together.
    queueMicrotask(() => this.#park());
    return () => this.#questions!.delete(key);
  }

  override reply(outcome: Outcome): void {
    if (!this.arrival) return void (this.#early = outcome);
    super.reply(outcome);
    this.#dropQuestions();
  }

  override cancel(reason?: string): void {
    super.cancel(reason);
    this.#dropQuestions();
  }

  #dropQuestions(): void {
    for (const { onAnswer } of this.#questions?.values() ?? []) onAnswer(failed(CODE.internal, "The call has ended"));
    this.#questions?.clear();
  }

  #park(): void {
    if (!this.arrival || !this.#questions?.size) return;
    const requestState = STATE_PREFIX + crypto.randomUUID();
    this.parking.set(requestState, this);
    this.#expiry = setTimeout(() => {
      this.parking.delete(requestState);
      this.cancel("The client never answered");
    }, PARKING_MS);
    const inputRequests = Object.fromEntries([...this.#questions].map(([key, { request }]) => [key, request]));
    super.reply({ result: { resultType: "input_required", inputRequests, requestState } });
  }

  #continueWith(arrival: Arrival): void {
    clearTimeout(this.#expiry);
    this.attach(arrival);
    for (const [key, result] of Object.entries(objectOf(arrival.params.inputResponses))) {
      const question = this.#questions!.get(key);
      if (!question || !isObject(result)) continue;
      this.#questions!.delete(key);
      question.onAnswer({ result });
    }
    if (this.#early) this.reply(this.#early);
    else this.#park();
  }
}
