// What the SDK's transports do not tell about a response, or do not do for it.

import { createParser } from "eventsource-parser";
import type { Fetch } from "../auth/mod.ts";

export interface ResponseEvents {
  /** The text of a message, just before the SDK parses it. */
  onText(text: string): void;
  /** The response to this request is a stream of events. */
  onStream?(request: RequestInit): void;
}

/** A `fetch` whose successful responses are overheard, and whose streams really end when their signal aborts. */
export function overheard(fetch: Fetch, { onText, onStream }: ResponseEvents): Fetch {
  return async (url, init = {}) => {
    const response = await fetch(url, init);
    const type = response.ok && response.headers.get("content-type") || "";
    if (response.body && /^text\/event-stream\b/i.test(type)) {
      onStream?.(init);
      return new Response(overheardEvents(response.body, onText, init.signal), response);
    }
    if (!response.body || !/^application\/json\b/i.test(type)) return response;
    const text = await response.text();
    onText(text);
    return new Response(text, response);
  };
}

function overheardEvents(
  body: ReadableStream<Uint8Array>,
  onText: (text: string) => void,
  signal?: AbortSignal | null,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ event = "message", data }) => event === "message" && onText(data) });
  // Deno 2.9 forgets a response's signal at the next garbage collection, and hanging up is how a modern HTTP server
  // hears of a cancellation.
  const hangUp = (): Promise<void> => reader.cancel().catch(() => {});
  const release = (): void => signal?.removeEventListener("abort", hangUp);
  signal?.addEventListener("abort", hangUp);
  reader.closed.then(release, release);
  return new ReadableStream({
    async pull(stream): Promise<void> {
      const { done, value } = await reader.read();
      signal?.throwIfAborted();
      if (done) return stream.close();
      parser.feed(decoder.decode(value, { stream: true }));
      stream.enqueue(value);
    },
    cancel: hangUp,
  });
}
