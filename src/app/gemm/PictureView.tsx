import { type ReactElement, type ReactNode, useLayoutEffect, useState } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Colouring } from '../../views/fills.ts';
import { updateWorkspace, useStore } from '../state/store.ts';
import { Drawing } from '../workbench/Drawing.tsx';
import { Readout } from '../workbench/Readout.tsx';

interface PictureViewProps {
  readonly picture: Picture;
  /** Until the user picks another. */
  readonly colouring?: Colouring;
  readonly opensWhole?: boolean;
  readonly children?: ReactNode;
}

export function PictureView({ picture, colouring, opensWhole, children }: PictureViewProps): ReactElement {
  const [picked, setPicked] = useState<Colouring>();
  const { threads } = picture;
  useLayoutEffect(() => {
    if (threads > 0 && useStore.getState().workspace.selection.thread >= threads)
      updateWorkspace({ selection: { thread: 0 } });
  }, [threads]);
  return (
    <div className="plan-picture">
      {children}
      <Drawing picture={picture} wanted={picked ?? colouring} onColouring={setPicked} opensWhole={opensWhole} />
      <Readout picture={picture} />
    </div>
  );
}
