import { type ReactElement, type ReactNode, useState } from 'react';
import type { Picture } from '../../analysis/pictures/picture.ts';
import type { Colouring } from '../../views/fills.ts';
import { useThreadRange } from '../state/thread-range.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { Readout } from '../picture/Readout.tsx';

interface PictureViewProps {
  readonly picture: Picture;
  /** Until the user picks another. */
  readonly colouring?: Colouring;
  readonly opensWhole?: boolean;
  readonly children?: ReactNode;
}

export function PictureView({ picture, colouring, opensWhole, children }: PictureViewProps): ReactElement {
  const [picked, setPicked] = useState<Colouring>();
  useThreadRange(picture.threads);
  return (
    <div className="plan-picture">
      {children}
      <Drawing picture={picture} wanted={picked ?? colouring} onColouring={setPicked} opensWhole={opensWhole} />
      <Readout picture={picture} />
    </div>
  );
}
