import { messageOf } from "../../model/problem.ts";
import { CODE, failed, type Outcome } from "../protocol/messages.ts";
import type { Audience, Call, Service } from "../protocol/service.ts";
import type { Parking } from "./modern_call.ts";

/** What all the clients of one bridge have in common. */
export interface Front {
  service: Service;
  audience: Audience;
  parking: Parking;
}

/** Replies with the outcome of `work`, or with what it threw. */
export async function replyWith(call: Call, work: () => Outcome | Promise<Outcome>): Promise<void> {
  try {
    call.reply(await work());
  } catch (error) {
    call.reply(failed(CODE.internal, messageOf(error)));
  }
}
