// The npm build of the Deno standard library ships without types, so the parts in use are declared here.

declare module "@std/path" {
  export const SEPARATOR: "/" | "\\";
  export const DELIMITER: ":" | ";";
  export function basename(path: string, suffix?: string): string;
  export function dirname(path: string): string;
  export function extname(path: string): string;
  export function fromFileUrl(url: string | URL): string;
  export function isAbsolute(path: string): boolean;
  export function join(path: string, ...paths: string[]): string;
  export function relative(from: string, to: string): string;
  export function resolve(...paths: string[]): string;
  export function toFileUrl(path: string): URL;
}

declare module "@std/bytes" {
  export function concat(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer>;
}

declare module "@std/cli" {
  export function parseArgs(
    args: readonly string[],
    options: {
      "--"?: boolean;
      alias?: Record<string, string>;
      boolean?: readonly string[];
      string?: readonly string[];
      collect?: readonly string[];
      unknown?: (arg: string, key?: string) => unknown;
    },
  ): { _: string[]; "--"?: string[]; [flag: string]: unknown };
}

declare module "@std/fs" {
  export function copySync(from: string, to: string, options?: { overwrite?: boolean }): void;
  export function emptyDirSync(path: string): void;
  export function ensureDirSync(path: string): void;
  export function existsSync(path: string): boolean;
}

declare module "@std/toml" {
  export function stringify(value: Record<string, unknown>): string;
}

declare module "@std/text" {
  export function closestString(given: string, candidates: readonly string[]): string;
}

declare module "@std/fmt/colors" {
  export function bold(text: string): string;
  export function cyan(text: string): string;
  export function dim(text: string): string;
  export function green(text: string): string;
  export function red(text: string): string;
  export function yellow(text: string): string;
}

declare module "@std/assert" {
  export function assert(condition: unknown, message?: string): asserts condition;
  export function assertEquals<T>(actual: T, expected: T, message?: string): void;
}

declare module "@std/yaml" {
  export function parse(text: string): unknown;
}
