import type { ReactElement } from 'react';
import { count } from '../../algebra/format.ts';
import { SourceNote } from '../controls/SourceNote.tsx';
import { isOther } from '../state/files.ts';
import { useStore } from '../state/store.ts';
import { differ, editedFiles } from './merge.ts';
import { closeLostFile, discardEdits, saveEdits, saveSettings } from './saving.ts';
import type { Following } from './state.ts';

/** How the document differs from the disk, and what can be done about it. */
export function DiskNotes({ following }: { readonly following: Following }): ReactElement {
  const workspace = useStore((state) => state.workspace);
  const { failure, faults, warnings = [], newer, options, bases } = following;
  if (failure !== undefined) return <SourceNote tone="error">This is no longer what is on disk: {failure}.</SourceNote>;
  const edited = editedFiles(workspace, following).filter((file) => !Object.hasOwn(faults, file));
  const behind = edited.filter((file) => Object.hasOwn(newer, file));
  return (
    <>
      {Object.entries(faults).map(([file, fault]) => (
        <SourceNote
          key={file}
          tone="error"
          actions={isOther(workspace, file) ? { 'Close it': () => closeLostFile(file) } : {}}
        >
          {fault}.{Object.hasOwn(bases, file) && ' Its last text is kept here.'}
        </SourceNote>
      ))}
      {warnings.length > 0 && (
        <SourceNote tone="warning">
          {warnings[0]}.{warnings.length > 1 && ` The same goes for ${count(warnings.length - 1, 'more name')}.`}
        </SourceNote>
      )}
      {behind.length > 0 ? (
        <SourceNote tone="warning" actions={{ 'Load from disk': () => discardEdits(behind, following) }}>
          {behind.join(', ')} changed on disk after you edited it here, so these edits cannot be saved.
        </SourceNote>
      ) : (
        edited.length > 0 && (
          <SourceNote
            tone="info"
            actions={{ 'Save to disk': () => void saveEdits(edited), Discard: () => discardEdits(edited, following) }}
          >
            Edited here: {edited.join(', ')}
          </SourceNote>
        )
      )}
      {options && differ(workspace.options, options) && (
        <SourceNote tone="info" actions={{ 'Save to cutescope.json': () => void saveSettings() }}>
          These inputs are not the project’s.
        </SourceNote>
      )}
    </>
  );
}
