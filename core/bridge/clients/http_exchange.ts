import type { IdTable } from "../protocol/id_table.ts";
import type { Message } from "../protocol/messages.ts";
import type { Outlet } from "./calls.ts";

const encoder = new TextEncoder();

/** A client that reads nothing is dropped once this much waits for it. */
const MOST_UNREAD_BYTES = 256 * 2 ** 20;
const TICKS_BETWEEN_SIGNS_OF_LIFE = 15;

export interface ExchangeOptions {
  headers?: Record<string, string>;
  /** The status for a reply that is sent on its own. */
  statusOf?(reply: Message): number;
  /** The client has closed the connection before the reply. */
  onHangUp?(): void;
}

/** The response to one HTTP request: plain JSON if the reply comes first and soon, and otherwise a stream of events. */
export class Exchange implements Outlet {
  static #count = 0;
  readonly response: Promise<Response>;
  #respond!: (response: Response) => void;
  #stream?: ReadableStreamDefaultController<Uint8Array>;
  #ticks = 0;
  readonly #serial = ++Exchange.#count;

  /** It stays in `unfinished`, whose members are to be ticked every second, until it ends. */
  constructor(private readonly unfinished: IdTable<Exchange>, private readonly options: ExchangeOptions = {}) {
    this.response = new Promise((resolve) => this.#respond = resolve);
    unfinished.set(this.#serial, this);
  }

  get isOpen(): boolean {
    return this.unfinished.get(this.#serial) !== undefined;
  }

  send(message: Message): void {
    const isReply = message.method === undefined;
    const text = JSON.stringify(message);
    if (isReply && !this.#stream && this.unfinished.take(this.#serial)) {
      const { headers, statusOf } = this.options;
      const init = { status: statusOf?.(message) ?? 200, headers: { "content-type": "application/json", ...headers } };
      return this.#respond(new Response(text, init));
    }
    this.#write(`event: message\ndata: ${text}\n\n`);
    if (isReply) this.abandon();
  }

  abandon(): void {
    if (this.isOpen) this.#opened().close();
    this.unfinished.take(this.#serial);
  }

  /** Clients give up on a silent response, and only a stream shows that a client has hung up. */
  tick(): void {
    if (this.#ticks++ % TICKS_BETWEEN_SIGNS_OF_LIFE === 1) this.showLife();
  }

  showLife(): void {
    this.#write(": open\n\n");
  }

  #write(text: string): void {
    if (!this.isOpen) return;
    const stream = this.#opened();
    if (stream.desiredSize! > 0) return stream.enqueue(encoder.encode(text));
    this.abandon();
    this.options.onHangUp?.();
  }

  #opened(): ReadableStreamDefaultController<Uint8Array> {
    if (this.#stream) return this.#stream;
    const body = new ReadableStream<Uint8Array>({
      start: (stream) => void (this.#stream = stream),
      cancel: () => void (this.unfinished.take(this.#serial) && this.options.onHangUp?.()),
    }, new ByteLengthQueuingStrategy({ highWaterMark: MOST_UNREAD_BYTES }));
    const headers = { "content-type": "text/event-stream", "cache-control": "no-cache, no-transform" };
    this.#respond(new Response(body, { headers: { ...headers, ...this.options.headers } }));
    return this.#stream!;
  }
}
