export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Nothing, unless it is an http or https address. */
export function httpUrl(address: string | URL): URL | undefined {
  const url = URL.parse(address);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}
