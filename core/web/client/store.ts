import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, which render again when it changes. */
export interface Store<T> {
  value: T;
  set(next: T): void;
  use(): T;
}

export function createStore<T>(value: T): Store<T> {
  const listeners = new Set<(value: T) => void>();
  const store: Store<T> = {
    value,
    set(next) {
      store.value = next;
      for (const listener of listeners) listener(next);
    },
    use() {
      const [, listener] = useState(store.value);
      useLayoutEffect(() => {
        listeners.add(listener);
        return () => listeners.delete(listener);
      }, []);
      return store.value;
    },
  };
  return store;
}

/** A choice that outlasts a reload of this tab. */
export function rememberedStore(key: string): Store<string | undefined> {
  const store = createStore(sessionStorage.getItem(key) || undefined);
  const { set } = store;
  store.set = (next) => {
    sessionStorage.setItem(key, next ?? "");
    set(next);
  };
  return store;
}
