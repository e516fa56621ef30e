import type { Fetch } from "../auth/mod.ts";

/**
 * A `fetch` whose streams of events really end when their signal aborts. Deno 2.9 forgets a response's signal at the
 * next garbage collection, and hanging up is how a modern HTTP server hears of a cancellation.
 */
export function withAbortableStreams(fetch: Fetch, onStream?: (request: RequestInit) => void): Fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    const isStream = response.ok && response.headers.get("content-type")?.includes("text/event-stream");
    if (isStream && init) onStream?.(init);
    return isStream && response.body && init?.signal
      ? new Response(untilAborted(response.body, init.signal), response)
      : response;
  };
}

function untilAborted(body: ReadableStream<Uint8Array>, signal: AbortSignal): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  const hangUp = (): Promise<void> => reader.cancel().catch(() => {});
  const release = (): void => signal.removeEventListener("abort", hangUp);
  signal.addEventListener("abort", hangUp);
  reader.closed.then(release, release);
  return new ReadableStream({
    async pull(stream): Promise<void> {
      const { done, value } = await reader.read();
      signal.throwIfAborted();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: hangUp,
  });
}
