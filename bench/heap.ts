import type { CDPSession, Page } from '@playwright/test';

/** In bytes. The engine goes on compiling for thousands of runs, so its code is counted apart from what the app keeps. */
export interface HeapSize {
  readonly data: number;
  readonly code: number;
}

interface Snapshot {
  readonly snapshot: { readonly meta: { readonly node_fields: string[]; readonly node_types: [string[]] } };
  readonly nodes: readonly number[];
}

export function sizeOf(json: string): HeapSize {
  const { snapshot, nodes }: Snapshot = JSON.parse(json);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size, code] = [fields.indexOf('type'), fields.indexOf('self_size'), types[0].indexOf('code')];
  const total = { data: 0, code: 0 };
  for (let at = 0; at < nodes.length; at += fields.length)
    total[nodes[at + type] === code ? 'code' : 'data'] += nodes[at + size];
  return total;
}

/** Playwright opens no session on a worker, so its messages go through the page's. */
async function snapshotOfWorker(session: CDPSession): Promise<string> {
  const { targetInfos } = await session.send('Target.getTargets');
  const target = targetInfos.findLast(({ url }) => url.includes('engine.worker'));
  if (!target) throw new Error('the engine has no worker');
  const { sessionId } = await session.send('Target.attachToTarget', { targetId: target.targetId, flatten: false });
  return new Promise((resolve) => {
    let json = '';
    session.on('Target.receivedMessageFromTarget', ({ message }) => {
      const { id, method, params } = JSON.parse(message);
      if (method === 'HeapProfiler.addHeapSnapshotChunk') json += params.chunk;
      else if (id === 1) resolve(json);
    });
    const message = JSON.stringify({ id: 1, method: 'HeapProfiler.takeHeapSnapshot' });
    void session.send('Target.sendMessageToTarget', { sessionId, message });
  });
}

/** What is alive in the page and its worker together. */
export async function heapOf(page: Page): Promise<HeapSize> {
  const session = await page.context().newCDPSession(page);
  let json = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => (json += chunk));
  await session.send('HeapProfiler.takeHeapSnapshot');
  const [own, worker] = [sizeOf(json), sizeOf(await snapshotOfWorker(session))];
  await session.detach();
  return { data: own.data + worker.data, code: own.code + worker.code };
}
