import { defaultSetup } from '../sandbox/setup.ts';
import { setupWorkspace } from '../sandbox/source.ts';
import { type Linked, shareLink } from '../state/link.ts';
import { type State, messageOf, notify, useStore } from '../state/store.ts';
import { newWorkspace } from '../state/workspace.ts';
import { offerText } from './copying.ts';

function linkedOf({ page = 'workbench', workspace, banks = defaultSetup, pageStates }: State): Linked {
  if (page === 'workbench') return workspace;
  if (page === 'banks') return { ...setupWorkspace(banks), banks };
  return { ...newWorkspace(page, ''), page: { id: page, state: pageStates?.[page] } };
}

async function offer(
  linked: Linked,
  noun: string,
  remark: string,
  wrap = (link: string): string => link,
): Promise<void> {
  try {
    await offerText(wrap(await shareLink(location.href, linked)), noun, remark);
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

export function share(): Promise<void> {
  const linked = linkedOf(useStore.getState());
  return offer(
    linked,
    'Link',
    linked.banks || linked.page ? 'It holds this page’s settings.' : 'It holds the text and the view.',
  );
}

/** As a link for slides, or as the frame that a blog takes. */
export function shareEmbedded(asFrame: boolean): Promise<void> {
  const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
  const remark = isLocal
    ? 'It points at this machine: for other readers, make it on a hosted copy of the app.'
    : 'It shows the live picture alone.';
  return offer(useStore.getState().workspace, asFrame ? 'Frame' : 'Link', remark, (link) =>
    asFrame
      ? `<iframe src="${`${link}&embed=1`.replaceAll('&', '&amp;')}" title="CuTe layout" width="100%" height="480" loading="lazy"></iframe>`
      : `${link}&embed=1`,
  );
}
