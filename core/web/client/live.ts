// Keeping what is shown in step with the files.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Problem } from "../../model/problem.ts";
import { type Call, call, type Input, type Output, problemsOf, Refusal } from "./calls.ts";
import { createStore } from "./store.ts";

const RETRY_MS = 2000;

export const link = createStore<"up" | "down" | "locked">("up");
const generation = createStore(0);

/** Makes everything that is shown load again. */
export function refresh(): void {
  generation.set(generation.value + 1);
}

/** Resolves after the first answer, so that no change can fall between that and what is loaded next. */
export async function followChanges(): Promise<void> {
  let seen: number | undefined;
  async function ask(): Promise<void> {
    // A browser allows only a few connections to one address, so a tab in the background gives up its own.
    const leaving = new AbortController();
    if (seen !== undefined) document.onvisibilitychange = () => leaving.abort();
    try {
      const count = await call("changes", { seen: link.value === "up" ? seen : undefined }, leaving.signal);
      if (link.value !== "up" || (seen !== undefined && count !== seen)) refresh();
      seen = count;
      link.set("up");
    } catch (error) {
      if (!leaving.signal.aborted) link.set(error instanceof Refusal && error.status === 401 ? "locked" : "down");
    }
    if (document.hidden) document.onvisibilitychange = askLater;
    else askLater();
  }
  function askLater(): void {
    document.onvisibilitychange = null;
    if (link.value !== "locked") setTimeout(ask, link.value === "up" ? 0 : RETRY_MS);
  }
  await ask();
}

export interface Loaded<T> {
  data?: T;
  problems?: Problem[];
}

/** The result of a call, kept up to date. It is empty until the first answer for this input. */
export function useCall<Name extends Call>(name: Name, input: Input<Name>): Loaded<Output<Name>> {
  const key = JSON.stringify([name, input]);
  const [loaded, setLoaded] = useState<Loaded<Output<Name>> & { key?: string }>({});
  useLayoutEffect(() => {
    let isCurrent = true;
    call(name, input).then((data) => ({ data }), (error) => ({ problems: problemsOf(error) })).then((result) => {
      if (isCurrent) setLoaded((old) => ({ key, data: old.key === key ? old.data : undefined, ...result }));
    });
    return () => isCurrent = false;
  }, [key, generation.use()]);
  return loaded.key === key ? loaded : {};
}

/** For a fault whose mending may be in a file that is not watched. */
export function useRetry(): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), RETRY_MS);
    return () => clearInterval(timer);
  }, []);
}
