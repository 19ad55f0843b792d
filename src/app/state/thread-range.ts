import { useLayoutEffect } from 'react';
import { updateWorkspace, useStore } from './store.ts';

/** All pages share the selected thread. It goes back to 0 when a picture with fewer threads is shown. */
export function useThreadRange(threads: number): void {
  useLayoutEffect(() => {
    if (threads > 0 && useStore.getState().workspace.selection.thread >= threads)
      updateWorkspace({ selection: { thread: 0 } });
  }, [threads]);
}
