import type { VNode } from "preact";

const RING = "M8 1.75a6.25 6.25 0 1 0 .01 0";

const PATHS = {
  check: "m3 8.5 3.5 3.5L13 4.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "m4 4 8 8m0-8-8 8",
  sync: "M13.5 7A5.6 5.6 0 0 0 3.5 4.7M2.5 9a5.6 5.6 0 0 0 10 2.3M3 2v3h3m7 9v-3h-3",
  back: "M13 8H3m4-4L3 8l4 4",
  equal: "M3 6h10M3 10h10",
  alert: "M8 2 1.5 13.5h13zM8 6.5v3m0 2v.01",
  info: `${RING}M8 7.5V11m0-6v.01`,
  off: `${RING}M3.7 12.3l8.6-8.6`,
  ring: "M8 4a4 4 0 1 0 .01 0",
  clock: `${RING}M8 4.5V8l2.5 1.5`,
  lock: "M3.5 7h9v7h-9zm2 0V4.5a2.5 2.5 0 0 1 5 0V7",
  folder: "M2 3.5h4l1.5 2H14V13H2z",
  search: "M7 2.5a4.5 4.5 0 1 0 .01 0M10.3 10.3 14 14",
  box: "M2 3h12v3H2zm1 3v7.5h10V6M6.5 8.5h3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
