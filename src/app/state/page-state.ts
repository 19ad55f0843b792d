import { useMemo } from 'react';
import * as v from 'valibot';
import { useStore } from './store.ts';

// What the user has set on a page. It is stored in the browser and travels in share links, so a page's schema may gain
// optional fields, and may never lose or change one.

export interface PageState<T> {
  use(): T;
  get(): T;
  set(change: Partial<T>): void;
  /** Turns to the page, with these settings. */
  open(change?: Partial<T>): void;
}

export function setPageState(id: string, state: object): void {
  useStore.setState(({ pageStates }) => ({ pageStates: { ...pageStates, [id]: state } }));
}

/** The pages draw different runs, so the selected element means nothing on another. */
export function turnTo(page: string): void {
  useStore.setState(({ workspace }) => ({
    page,
    hover: undefined,
    workspace: { ...workspace, selection: { thread: workspace.selection.thread } },
  }));
}

/** Shows a link's settings. The user's own are set aside until they choose between the two. */
export function openLinkedPage(id: string, state: object): void {
  const { pageStates, setAside } = useStore.getState();
  const own = setAside[id] ?? pageStates[id];
  if (own && JSON.stringify(own) !== JSON.stringify(state)) useStore.setState({ setAside: { ...setAside, [id]: own } });
  setPageState(id, state);
  turnTo(id);
}

/** Ends that choice. */
export function keepSettings(id: string, whose: 'own' | 'linked'): void {
  const { [id]: own, ...setAside } = useStore.getState().setAside;
  if (whose === 'own') setPageState(id, own);
  useStore.setState({ setAside });
}

const sharers = new Map<string, () => object>();

/** What a link to the page holds. */
export function sharedSettings(id: string): Record<string, unknown> {
  return { ...sharers.get(id)?.() };
}

/** Settings that the schema refuses give way to `initial`. A link holds those that `shown` picks. */
export function pageState<T extends object>(
  id: string,
  schema: v.GenericSchema<unknown, T>,
  initial: T,
  shown = (all: T): Partial<T> => all,
): PageState<T> {
  const read = (stored: object | undefined): T => {
    // A field that is stored as undefined was set back.
    const given = Object.entries(stored ?? {}).filter(([, value]) => value !== undefined);
    const whole = { ...initial, ...Object.fromEntries(given) };
    return stored && v.is(schema, whole) ? whole : initial;
  };
  const get = (): T => read(useStore.getState().pageStates[id]);
  const set = (change?: Partial<T>): void => {
    const stored = useStore.getState().pageStates[id];
    setPageState(id, { ...(get() === initial ? undefined : stored), ...change });
  };
  sharers.set(id, () => shown(get()));
  return {
    use: function usePageState() {
      const stored = useStore((state) => state.pageStates[id]);
      return useMemo(() => read(stored), [stored]);
    },
    get,
    set,
    open(change) {
      set(change);
      useStore.setState({ page: id, hover: undefined });
    },
  };
}
