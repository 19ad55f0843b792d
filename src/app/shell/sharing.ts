import { count } from '../../algebra/format.ts';
import { filesOf } from '../documents/folder.ts';
import { type Linked, shareLink } from '../documents/link.ts';
import { banksState } from '../sandbox/setup.ts';
import { setupWorkspace } from '../sandbox/source.ts';
import { isHeader } from '../state/files.ts';
import { sharedSettings } from '../state/page-state.ts';
import { type State, messageOf, notify, useStore } from '../state/store.ts';
import { type Workspace, newWorkspace } from '../state/workspace.ts';
import { offerText } from './copying.ts';

/** A library's header has a path of this machine for its name. */
function withoutHeaders(workspace: Workspace): Workspace {
  const { open, tabs, execution } = workspace;
  return {
    ...workspace,
    open: isHeader(workspace, open) ? undefined : open,
    tabs: tabs?.filter((file) => !isHeader(workspace, file)),
    execution: isHeader(workspace, execution?.file) ? { ...execution, file: undefined, line: undefined } : execution,
  };
}

function linkedOf({ page, workspace }: State): Linked {
  if (page === 'workbench') return withoutHeaders(workspace);
  const { selection } = workspace;
  if (page === 'banks') return { ...setupWorkspace(banksState.get()), selection, banks: banksState.get() };
  return { ...newWorkspace(page, ''), selection, page: { id: page, state: sharedSettings(page) } };
}

/** Says all that the link gives away, and who can open it. */
async function offer(linked: Linked, noun: string, wrap = (link: string): string => link): Promise<void> {
  const files = linked.options.files && [...filesOf(linked).keys()];
  const held =
    linked.banks || linked.page
      ? 'this page’s settings'
      : `${files ? `these ${count(files.length, 'file')}` : `the text of ${linked.name}`}, the inputs and the view`;
  const data = Object.keys(linked.execution?.tables ?? {});
  const lacking = data.length > 0 ? ` Send ${data.join(', ')} with it: a link holds no data files.` : '';
  const isLocal = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(location.hostname);
  const reach = isLocal
    ? ` Its address, ${location.hostname}, is local: others must paste it into their own cutescope.`
    : '';
  try {
    await offerText(wrap(await shareLink(location.href, linked)), noun, `It holds ${held}.${lacking}${reach}`, files);
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

export function share(): Promise<void> {
  return offer(linkedOf(useStore.getState()), 'Link');
}

/** As a link for slides, or as the frame that a blog takes. */
export function shareEmbedded(asFrame: boolean): Promise<void> {
  return offer(withoutHeaders(useStore.getState().workspace), asFrame ? 'Frame' : 'Link', (link) =>
    asFrame
      ? `<iframe src="${`${link}&embed=1`.replaceAll('&', '&amp;')}" title="CuTe layout" width="100%" height="480" loading="lazy"></iframe>`
      : `${link}&embed=1`,
  );
}
