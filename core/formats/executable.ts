import type { Os } from "../model/adapter.ts";

export type Platform = `${Os}-${"x64" | "arm64"}`;

/** The system that an executable is for, from the machine field of its ELF, Mach-O or PE header. */
export function platformOf(bytes: Uint8Array): Platform | undefined {
  if (bytes.length < 64) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const named = (os: Os, machine: number, x64: number, arm64: number): Platform | undefined =>
    machine === x64 ? `${os}-x64` : machine === arm64 ? `${os}-arm64` : undefined;
  if (view.getUint32(0) === 0x7f454c46) return named("linux", view.getUint16(18, true), 0x3e, 0xb7);
  if (view.getUint32(0, true) === 0xfeedfacf) return named("darwin", view.getUint32(4, true), 0x01000007, 0x0100000c);
  const header = view.getUint32(0x3c, true);
  const isPe = view.getUint16(0) === 0x4d5a && header + 6 <= bytes.length && view.getUint32(header) === 0x50450000;
  return isPe ? named("windows", view.getUint16(header + 4, true), 0x8664, 0xaa64) : undefined;
}
