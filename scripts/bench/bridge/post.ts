// HTTP/1.1 POST on kept-alive connections. `fetch` costs more than a fast gateway does, and would be what is measured.

export interface Answer {
  /** The status line and the headers. */
  head: string;
  body: string;
}

const encoder = new TextEncoder();
// One character for each byte, so that lengths on the wire are lengths of text. All that is compared is ASCII.
const decoder = new TextDecoder("latin1");

/** Gives the function that posts JSON to a loopback address. `headers` are whole lines. */
export function poster(url: string): (headers: string, body: string) => Promise<Answer> {
  const { host, hostname, port, pathname, search } = new URL(url);
  const start = `POST ${pathname}${search} HTTP/1.1\r\nhost: ${host}\r\ncontent-type: application/json\r\n`;
  const idle: { socket: Deno.TcpConn; buffer: Uint8Array }[] = [];
  return async (headers, body) => {
    const { socket, buffer } = idle.shift() ??
      { socket: await Deno.connect({ hostname, port: Number(port) }), buffer: new Uint8Array(2 ** 16) };
    let request = encoder.encode(`${start}${headers}content-length: ${body.length}\r\n\r\n${body}`);
    while (request.length > 0) request = request.subarray(await socket.write(request));
    for (let text = "";;) {
      const count = await socket.read(buffer);
      if (count === null) throw new Error("The gateway closed the connection");
      const answer = parseAnswer(text += decoder.decode(buffer.subarray(0, count)));
      if (!answer) continue;
      idle.push({ socket, buffer });
      if (!answer.head.startsWith("HTTP/1.1 2")) throw new Error(text);
      return answer;
    }
  };
}

/** Undefined while more is to come. */
function parseAnswer(text: string): Answer | undefined {
  let at = text.indexOf("\r\n\r\n") + 4;
  if (at < 4) return undefined;
  const head = text.slice(0, at);
  if (!/^transfer-encoding: chunked/im.test(head)) {
    const length = Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? 0);
    return text.length < at + length ? undefined : { head, body: text.slice(at) };
  }
  if (!text.endsWith("\r\n0\r\n\r\n")) return undefined;
  let body = "";
  for (let size; (size = parseInt(text.slice(at, at + 8), 16)) > 0; at += size + 2) {
    at = text.indexOf("\n", at) + 1;
    body += text.slice(at, at + size);
  }
  return { head, body };
}
