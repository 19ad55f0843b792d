import { openWorkspace, remember } from './documents.ts';
import { isEdited } from './pristine.ts';
import { readLink, withoutLink } from './link.ts';
import { openPage } from './page-state.ts';
import { load, save, type StorageArea } from './storage.ts';
import { messageOf, notify, useStore } from './store.ts';

// Ties the store to the browser: its storage, its address and its colour scheme.

const savePause = 300;
const everyTab: StorageArea = () => localStorage;
/** Lets two tabs each keep their own text across a reload. */
const thisTab: StorageArea = () => sessionStorage;

function keepSaved(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let warned = false;
  let safe = true;
  let lastShared = load(everyTab)?.workspace;
  const flush = (): void => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    // Another tab may have saved since: its text is about to be overwritten, so it joins the earlier ones.
    const found = load(everyTab)?.workspace;
    const { workspace, earlier: own } = useStore.getState();
    const earlier = found && found.text !== lastShared?.text ? remember(own, found, workspace) : own;
    useStore.setState({ earlier });
    save(thisTab, useStore.getState());
    safe = save(everyTab, useStore.getState());
    if (safe) lastShared = workspace;
    if (safe || warned || !isEdited(workspace)) return;
    warned = true;
    notify({
      tone: 'error',
      text: 'The browser’s storage is blocked or full, so your text is not being kept. Share gives a link that holds it.',
    });
  };
  useStore.subscribe((now, before) => {
    if (
      (['workspace', 'preferences', 'page', 'banks', 'pageStates'] as const).some(
        (field) => now[field] !== before[field],
      )
    )
      timer ??= setTimeout(flush, savePause);
  });
  addEventListener('pagehide', flush);
  document.addEventListener('visibilitychange', flush);
  addEventListener('beforeunload', (event) => {
    flush();
    if (!safe && isEdited(useStore.getState().workspace)) event.preventDefault();
  });
}

/** The link leaves the address once it is read; otherwise a reload would open it again over later edits. */
async function followLink(): Promise<void> {
  const fragment = location.hash;
  try {
    const linked = await readLink(fragment);
    if (!linked) return;
    if (linked.banks) useStore.setState({ page: 'banks', banks: linked.banks });
    else if (linked.page) openPage(linked.page.id, linked.page.state);
    else openWorkspace(linked, 'the link');
    history.replaceState(null, '', location.pathname + location.search + withoutLink(fragment));
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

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

export async function restoreSession(): Promise<void> {
  followColourScheme();
  const [own, shared] = [load(thisTab), load(everyTab)];
  useStore.setState({ ...(own ?? shared) });
  if (own && shared) useStore.setState({ earlier: remember(own.earlier, shared.workspace, own.workspace) });
  if (useStore.getState().workspace.access) useStore.setState({ list: 'accesses' });
  keepSaved();
  addEventListener('hashchange', () => (wantsEmbed() ? location.reload() : void followLink()));
  await followLink();
}
