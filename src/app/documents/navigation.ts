import * as v from 'valibot';
import { openWorkspace, showDocument } from '../state/documents.ts';
import { openLinkedPage, setPageState, turnTo } from '../state/page-state.ts';
import { messageOf, notify, type State, updateWorkspace, useStore } from '../state/store.ts';
import { pageOf } from '../shell/pages.ts';
import { database, openStored, recorder } from './autosave.ts';
import { readLink, withoutLink } from './link.ts';
import { loadTab } from './tab.ts';

// The browser's history has an entry for each page, lesson and document that was opened.

const entrySchema = v.object({ page: v.string(), document: v.string(), topic: v.optional(v.string()) });
type Entry = v.InferOutput<typeof entrySchema>;

function entryOf({ page, document, pageStates }: State): Entry {
  const { topic = '' } = (pageStates.learn ?? {}) as { topic?: string };
  return { page, document, topic: page === 'learn' ? topic : undefined };
}

/** Tells tabs, and the entries of the history, apart. */
function showTitle(): void {
  const { page, workspace } = useStore.getState();
  const { label, Content } = pageOf(page);
  const title = `${Content ? label : workspace.name} · cutescope`;
  if (document.title !== title) document.title = title;
}

function showTopic(topic: string): void {
  setPageState('learn', { ...useStore.getState().pageStates.learn, topic });
}

/** Set while the store follows the history, and not the history the store. */
let isFollowing = false;

async function reopen(document: string): Promise<void> {
  const shown = recorder.get(document);
  if (shown) return showDocument(document, shown.workspace);
  const stored = await database().read(loadTab()?.versions[document] ?? '');
  if (stored) openStored(stored);
}

async function returnTo({ page, document, topic }: Entry): Promise<void> {
  isFollowing = true;
  try {
    if (document !== useStore.getState().document) await reopen(document);
    if (topic !== undefined) showTopic(topic);
    if (page !== useStore.getState().page) turnTo(page);
  } finally {
    isFollowing = false;
  }
}

/** Opens the share link in a fragment, if there is one. */
export async function followLink(fragment: string): Promise<void> {
  try {
    const linked = await readLink(fragment);
    if (!linked) return;
    const { banks, page = banks && { id: 'banks', state: banks }, ...workspace } = linked;
    const isAddress = fragment === location.hash;
    // The link has an entry already. It leaves the address; otherwise a reload would open it again over later edits.
    if (isAddress) history.replaceState(null, '', location.pathname + location.search + withoutLink(fragment));
    if (!page) return openWorkspace(workspace, 'the link');
    // A link to a lesson or a tool holds that alone, and turning to it replaces nothing of the user's.
    if (page.id === 'learn') showTopic(String(linked.page?.state?.topic ?? ''));
    const kept = page.id === 'learn' ? useStore.getState().pageStates.learn : {};
    openLinkedPage(page.id, { ...kept, ...page.state });
    updateWorkspace({ selection: workspace.selection });
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

export async function startNavigation(): Promise<void> {
  const update = (): void => {
    const entry = entryOf(useStore.getState());
    if (isFollowing || JSON.stringify(entry) === JSON.stringify(history.state)) return;
    if (history.state === null) history.replaceState(entry, '');
    else history.pushState(entry, '');
  };
  useStore.subscribe((now, before) => {
    // One action may change the store several times, and gets one entry.
    if (!isFollowing && JSON.stringify(entryOf(now)) !== JSON.stringify(entryOf(before))) queueMicrotask(update);
    // An entry keeps the title that it has when the next is pushed.
    if (now.page !== before.page || now.workspace.name !== before.workspace.name) queueMicrotask(showTitle);
  });
  const follow = async (): Promise<void> => {
    if (v.is(entrySchema, history.state))
      await returnTo(history.state).catch((error) => notify({ tone: 'error', text: messageOf(error) }));
  };
  addEventListener('popstate', () => void follow());
  // The page may have loaded by way of Back or Forward.
  await follow();
  history.replaceState(entryOf(useStore.getState()), '');
  showTitle();
}
