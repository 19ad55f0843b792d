import * as v from 'valibot';

// What one tab has open, which a reload brings back whatever the other tabs have done.

const key = 'cutescope.tab';
const byPage = v.record(v.string(), v.record(v.string(), v.unknown()));

const tabSchema = v.object({
  document: v.string(),
  /** By document: the id of the version at which the tab has it. */
  versions: v.record(v.string(), v.string()),
  page: v.string(),
  pageStates: byPage,
  setAside: byPage,
});

export type Tab = Omit<v.InferOutput<typeof tabSchema>, 'pageStates' | 'setAside'> &
  Record<'pageStates' | 'setAside', Readonly<Record<string, object>>>;

/** Undefined in a new tab. */
export function loadTab(): Tab | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), tabSchema), sessionStorage.getItem(key));
  return parsed.success ? parsed.output : undefined;
}

export function saveTab(tab: Tab): void {
  sessionStorage.setItem(key, JSON.stringify(tab));
}
