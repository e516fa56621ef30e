import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { messageOf } from "../../model/problem.ts";

export type Progress = (done: number, total: number | undefined) => void;

const PATIENCE_MS = 30_000;

/** Streams `url` into a new file, and gives its SHA-256. A slow line may take any time, but not a silent one. */
export async function download(
  url: string,
  path: string,
  onProgress?: Progress,
  patienceMs: number = PATIENCE_MS,
): Promise<string> {
  const controller = new AbortController();
  const watch = () =>
    setTimeout(() => controller.abort(new Error(`nothing came for ${patienceMs / 1000} s`)), patienceMs);
  let timer = watch();
  try {
    const response = await fetch(url, { signal: controller.signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`the server answered ${response.status}`);
    }
    const total = Number(response.headers.get("content-length")) || undefined;
    const hash = sha256.create();
    let done = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk: Uint8Array, output: TransformStreamDefaultController<Uint8Array>): void {
        clearTimeout(timer);
        timer = watch();
        hash.update(chunk);
        done += chunk.length;
        onProgress?.(done, total);
        output.enqueue(chunk);
      },
    });
    await response.body.pipeThrough(meter).pipeTo(Deno.openSync(path, { write: true, createNew: true }).writable);
    if (done !== total) onProgress?.(done, done);
    return bytesToHex(hash.digest());
  } catch (error) {
    // A mirror's address may hold a password.
    const cause = messageOf((error as Error).cause ?? error).replace(/\S*:\/\/\S*/g, "the address");
    throw new Error(`the download of ${url.split("/").at(-1)} failed: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
}
