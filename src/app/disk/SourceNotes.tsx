import { type ReactElement, Suspense, lazy } from 'react';
import { useConnection } from '../companion/connection.ts';
import { SourceNote } from '../controls/SourceNote.tsx';
import { choose } from '../documents/file-chooser.ts';
import { isHeader } from '../state/files.ts';
import { useStore } from '../state/store.ts';
import { useDisk } from './state.ts';

const DiskNotes = lazy(async () => ({ default: (await import('./DiskNotes.tsx')).DiskNotes }));

function LackingHeaders({ lacking }: { readonly lacking: readonly string[] }): ReactElement {
  const { kept, program } = useStore((state) => state.supply);
  const served = useConnection(({ status }) => status?.tools.find(({ id }) => id === 'cutlass')?.found);
  const copy =
    kept && !program?.hasCutlass
      ? `the CUTLASS ${kept.version} that this browser keeps`
      : served && 'the companion’s CUTLASS';
  const header = (
    <>
      <code>{lacking[0]}</code>
      {lacking.length > 1 ? ` and ${lacking.length - 1} more are` : ' is'}
    </>
  );
  return (
    <SourceNote tone="warning" actions={{ 'Choose the folder…': () => choose('folder') }}>
      {header} {copy ? `not in ${copy}.` : 'not built in.'} Drop a CUTLASS folder on this page, or let the companion
      supply it: start <code className="command">cutescope --cutlass DIR</code>
      {!copy && (
        <>
          , or first run <code className="command">cutescope doctor --install</code>
        </>
      )}
      .
    </SourceNote>
  );
}

export function SourceNotes(): ReactElement {
  const following = useDisk((state) => state.following);
  const lacking = useStore((state) => state.lacking).filter((path) => !path.endsWith('.py'));
  const header = useStore(({ workspace }) => (isHeader(workspace, workspace.open) ? workspace.open : undefined));
  return (
    <>
      {header !== undefined && (
        <SourceNote tone="info">
          Read-only: <code>{header}</code>
        </SourceNote>
      )}
      {lacking.length > 0 && <LackingHeaders lacking={lacking} />}
      <Suspense>{following && <DiskNotes following={following} />}</Suspense>
    </>
  );
}
