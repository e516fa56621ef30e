// What a process changes on disk, from its system calls.

const OPENS_TO_WRITE = /^\d+ +(creat\(|open.*O_(WRONLY|RDWR|CREAT|TRUNC))/;
const CHANGES = /^\d+ +(mkdir|mknod|rmdir|unlink|rename|link|symlink|truncate|f?chmod|[fl]?chown|utime|l?setxattr)/;
const PATH = /(?:<([^>]*)>, )?"((?:[^"\\]|\\.)*)"/g;

/** Goes before a command, to log the successful calls that name a file. */
export function traced(log: string): string[] {
  return ["strace", "-f", "-qq", "-y", "-z", "-s", "4096", "-e", "trace=%file", "-o", log];
}

/** The paths that were written, up to the moment when `program` was started. */
export function writtenBefore(log: string, program?: string): string[] {
  const lines = Deno.readTextFileSync(log).split("\n");
  const start = lines.findIndex((line) => /execve\("([^"]*)"/.exec(line)?.[1].endsWith(`/${program}`));
  return lines.slice(0, start < 0 ? undefined : start)
    .filter((line) => OPENS_TO_WRITE.test(line) || CHANGES.test(line))
    .flatMap((line) => [...line.matchAll(PATH)])
    .map(([, folder, path]) => path.startsWith("/") ? path : `${folder}/${path}`);
}
