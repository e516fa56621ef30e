// A download server on loopback.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/** Serves `files` by path. A value is a body, or a function that gives the response. Declare it with `await using`. */
export function mirror(files) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const path = new URL(request.url).pathname.slice(1);
    requests.push(path);
    const file = files[path];
    return typeof file === "function" ? file() : new Response(file, { status: file === undefined ? 404 : 200 });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    files,
    requests,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** One line as `sha256sum` prints it. */
export function checksumLine(name, content) {
  return `${bytesToHex(sha256(typeof content === "string" ? new TextEncoder().encode(content) : content))}  ${name}\n`;
}
