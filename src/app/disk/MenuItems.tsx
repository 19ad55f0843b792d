import { type ReactElement, useEffect } from 'react';
import { askFiles } from '../companion/connection.ts';
import { MenuItem } from '../controls/Menu.tsx';
import { messageOf, notify, useStore } from '../state/store.ts';
import { forgetCutlass } from '../documents/kept-cutlass.ts';
import { useDisk } from './state.ts';

const complain = (error: unknown): void => notify({ tone: 'error', text: `That failed: ${messageOf(error)}.` });

/** Names the project's folder, and lists its sources anew each time that the menu opens. */
export function DiskFolder(): ReactElement {
  const root = useDisk((state) => state.following?.root ?? '');
  useEffect(() => void askFiles('list', { root }).then(({ files }) => useDisk.setState({ files }), complain), [root]);
  return <p>Follows {root}</p>;
}

export function KeptCutlassItem(): ReactElement | undefined {
  const kept = useStore((state) => state.supply.kept);
  return (
    kept && (
      <MenuItem
        label={`Forget CUTLASS ${kept.version}`}
        detail="Kept in this browser"
        onClick={() => void forgetCutlass().catch(complain)}
      />
    )
  );
}
