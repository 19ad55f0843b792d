import * as v from 'valibot';
import { setupSchema } from '../sandbox/setup.ts';
import { newWorkspace, workspaceSchema } from './workspace.ts';

const storageKey = 'cutescope';

const fraction = v.pipe(v.number(), v.minValue(0.1), v.maxValue(0.9));

const preferencesSchema = v.object({
  theme: v.picklist(['system', 'light', 'dark']),
  /** The shares of the width and height that the editor takes. */
  columns: fraction,
  rows: fraction,
  /** Whether exports are in greys. */
  printPalette: v.optional(v.boolean()),
});

const recordSchema = v.object({
  version: v.literal(1),
  workspace: workspaceSchema,
  /** Edited workspaces that something else replaced, newest first. */
  earlier: v.array(workspaceSchema),
  preferences: preferencesSchema,
  /** None of these is worth the loss of the record, so one that cannot be read is dropped. */
  page: v.fallback(v.optional(v.string()), undefined),
  banks: v.fallback(v.optional(setupSchema), undefined),
  /** By page. A page checks its own, since its schema loads with it. */
  pageStates: v.fallback(v.optional(v.record(v.string(), v.unknown())), undefined),
});

export type Preferences = v.InferOutput<typeof preferencesSchema>;
export type Saved = Omit<v.InferOutput<typeof recordSchema>, 'version'>;

export const defaultPreferences: Preferences = { theme: 'system', columns: 0.5, rows: 0.76 };

/** A function, because merely naming `localStorage` throws where it is blocked. */
export type StorageArea = () => Pick<Storage, 'getItem' | 'setItem'>;

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function savedPart({ workspace, earlier, preferences, page, banks, pageStates }: Saved): Saved {
  return { workspace, earlier, preferences, page, banks, pageStates };
}

const salvageSchema = v.object({ workspace: v.object({ text: v.string() }) });

/** Of a record that cannot be read, such as a newer version's, the text is rescued and a copy is kept. */
export function load(storage: StorageArea): Saved | undefined {
  const raw = attempt(() => storage().getItem(storageKey));
  if (!raw) return undefined;
  const data: unknown = attempt(() => JSON.parse(raw));
  const record = v.safeParse(recordSchema, data);
  if (record.success) return savedPart(record.output);
  attempt(() => storage().setItem(`${storageKey}.unread`, raw));
  if (!v.is(salvageSchema, data)) return undefined;
  return { workspace: newWorkspace('Recovered', data.workspace.text), earlier: [], preferences: defaultPreferences };
}

/** Where room is short, the oldest of the earlier texts go first. False if not even the current one fits. */
export function save(storage: StorageArea, saved: Saved): boolean {
  for (let kept = saved.earlier.length; kept >= 0; kept--) {
    const record = JSON.stringify({ version: 1, ...savedPart(saved), earlier: saved.earlier.slice(0, kept) });
    if (attempt(() => (storage().setItem(storageKey, record), true))) return true;
  }
  return false;
}
