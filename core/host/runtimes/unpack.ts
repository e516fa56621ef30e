// Only plain files are unpacked. Many drives hold no links, and a link could lead later entries out of the folder.

import { dirname, resolve } from "@std/path";
import { Reader, ZipReader } from "@zip.js/zip.js";
import { createTarDecoder } from "modern-tar";
import { isInside } from "../files.ts";
import { createFolder } from "../write.ts";

type Create = (name: string, mode?: number) => WritableStream<Uint8Array>;

/** Node's C headers and manuals: thousands of files that no server needs, and a stick is slow to take. */
const UNUSED = /^(include|share)\//;

/** Unpacks a `.zip` or `.tar.gz` into `folder`, taking `wrapper` off the front of every name. */
export async function unpack(archive: string, folder: string, wrapper: string): Promise<void> {
  function create(name: string, mode = 0o644): WritableStream<Uint8Array> {
    const inner = name.slice(wrapper.length);
    const path = resolve(folder, inner);
    if (!name.startsWith(wrapper) || !isInside(resolve(folder), path)) {
      throw new Error(`the archive's entry ${JSON.stringify(name)} lies outside its folder`);
    }
    if (UNUSED.test(inner)) return new WritableStream();
    createFolder(dirname(path));
    return Deno.openSync(path, { write: true, create: true, truncate: true, mode: mode & 0o755 }).writable;
  }
  await (archive.endsWith(".zip") ? unzip : untar)(archive, create);
}

async function untar(archive: string, create: Create): Promise<void> {
  using file = Deno.openSync(archive);
  const tar = file.readable.pipeThrough(new DecompressionStream("gzip"));
  for await (const { header, body } of tar.pipeThrough(createTarDecoder({ strict: true }))) {
    await (header.type === "file" ? body.pipeTo(create(header.name, header.mode)) : body.cancel());
  }
}

async function unzip(archive: string, create: Create): Promise<void> {
  using file = Deno.openSync(archive);
  for (const entry of await new ZipReader(new OpenFileReader(file), { useWebWorkers: false }).getEntries()) {
    if (!entry.directory) await entry.getData(create(entry.filename));
  }
}

/** A zip is read from its end, so zip.js asks for ranges. */
class OpenFileReader extends Reader<Deno.FsFile> {
  constructor(private readonly file: Deno.FsFile) {
    super(file);
    this.size = file.statSync().size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    this.file.seekSync(offset, Deno.SeekMode.Start);
    return Promise.resolve(bytes.subarray(0, this.file.readSync(bytes) ?? 0));
  }
}
