import type { Id, Message } from "../protocol/messages.ts";

/**
 * Why a request got no reply from the server. After `lost` and `stale` the channel is of no more use; `stale` also
 * means that the server has not acted on the request, so it is safe to send again.
 */
export type Fault = "lost" | "stale" | "denied" | "refused";

/** Carries messages to one server, whatever they mean. */
export interface Channel {
  /** Where messages can overtake each other, it resolves once this one has arrived. It never rejects. */
  send(message: Message, headers?: Record<string, string>): void | Promise<void>;
  /** Closes a request's own stream. Only HTTP has one. */
  hangUp?(id: Id): void;
  /** The revision that a handshake agreed on. */
  setVersion?(version: string): void;
  close(): Promise<void>;
}

/** Reasons are whole sentences that name the server, and are not redacted yet. */
export interface ChannelEvents {
  onMessage(message: Message): void;
  onFault(id: Id, fault: Fault, reason: string): void;
  onClose(reason: string): void;
}
