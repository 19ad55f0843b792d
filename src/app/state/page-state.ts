import { useMemo } from 'react';
import * as v from 'valibot';
import { notify, useStore } from './store.ts';

// What the user has set on a page. It is stored in the browser and travels in share links, so a page's schema may gain
// optional fields, and may never lose or change one.

export interface PageState<T> {
  use(): T;
  get(): T;
  set(change: Partial<T>): void;
  /** Turns to the page, with these settings. */
  open(change?: Partial<T>): void;
}

function keep(id: string, state: unknown): void {
  useStore.setState(({ pageStates }) => ({ pageStates: { ...pageStates, [id]: state } }));
}

/** For a link. What the page held can be had back. */
export function openPage(id: string, state: unknown): void {
  const before = useStore.getState().pageStates?.[id];
  useStore.setState({ page: id, hover: undefined });
  if (state === undefined || JSON.stringify(state) === JSON.stringify(before)) return;
  keep(id, state);
  if (before !== undefined)
    notify({ tone: 'info', text: 'Opened the link in place of your settings.', revert: () => keep(id, before) });
}

/** Settings that the schema refuses give way to `initial`. */
export function pageState<T extends object>(id: string, schema: v.GenericSchema<unknown, T>, initial: T): PageState<T> {
  const read = (stored: unknown): T =>
    stored !== undefined && v.is(schema, stored) ? { ...initial, ...(stored as T) } : initial;
  const get = (): T => read(useStore.getState().pageStates?.[id]);
  return {
    use: function usePageState() {
      const stored = useStore((state) => state.pageStates?.[id]);
      return useMemo(() => read(stored), [stored]);
    },
    get,
    set: (change) => keep(id, { ...get(), ...change }),
    open(change) {
      keep(id, { ...get(), ...change });
      useStore.setState({ page: id, hover: undefined });
    },
  };
}
