import * as v from 'valibot';
import { defaultPreferences, preferencesSchema } from '../state/preferences.ts';
import { messageOf, notify, useStore } from '../state/store.ts';
import { Database } from './database.ts';
import { openStored, startAutosave } from './autosave.ts';
import { readLink } from './link.ts';
import { migrate, migrateRecord } from './migration.ts';
import { followLink, startNavigation } from './navigation.ts';
import { loadTab } from './tab.ts';
import { byDocument, expendable } from './version.ts';

// Starts the store from the browser: its storage, its address and its colour scheme.

function followColourScheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  dark.addEventListener('change', () => useStore.setState({ systemIsDark: dark.matches }));
  useStore.setState({ systemIsDark: dark.matches });
}

export function wantsEmbed(): boolean {
  return new URLSearchParams(location.hash.slice(1)).has('embed');
}

/** An embedded picture is its link and nothing else, so the link stays in the address. */
export async function openEmbedded(): Promise<void> {
  followColourScheme();
  addEventListener('hashchange', () => location.reload());
  try {
    const linked = await readLink(location.hash);
    if (!linked) throw new Error('This link holds no picture.');
    useStore.setState({ workspace: linked });
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

/** A tab goes on where it was. A new one starts where the user last worked. */
async function restore(database: Database): Promise<void> {
  const [failure] = await migrate(database, localStorage);
  const old = await migrateRecord(database, sessionStorage.getItem('cutescope') ?? '');
  sessionStorage.removeItem('cutescope');
  const {
    app = {},
    preferences,

    ...pageStates
  } = { ...(await database.settings()), ...old?.settings } as Record<string, Record<string, unknown>>;
  delete pageStates.migrated;
  const tab = loadTab();
  const versions = await database.versions();
  const wanted = [tab?.versions[tab.document], old?.version?.id, app.version, byDocument(versions)[0]?.[0].id];
  const id = wanted.find((each) => versions.some((version) => version.id === each));
  const stored = typeof id === 'string' ? await database.read(id) : undefined;
  if (stored) openStored(stored);
  const own = { ...defaultPreferences, ...preferences };
  useStore.setState({
    preferences: v.is(preferencesSchema, own) ? own : defaultPreferences,
    page: tab?.page ?? old?.page ?? String(app.page ?? 'workbench'),
    pageStates: { ...pageStates, ...tab?.pageStates },
    setAside: tab?.setAside ?? {},
    notice: failure === undefined ? undefined : { tone: 'error', text: failure },
  });
  void database.write({ removed: expendable(versions).filter((version) => version.id !== id) });
}

export async function restoreSession(): Promise<void> {
  followColourScheme();
  const opening = async (): Promise<Database> => {
    const database = await Database.open();
    await restore(database);
    return database;
  };
  // With no storage the app works all the same, and warns at the first edit.
  startAutosave(await opening().catch(() => undefined));
  await startNavigation();
  addEventListener('hashchange', () => (wantsEmbed() ? location.reload() : void followLink(location.hash)));
  await followLink(location.hash);
}
