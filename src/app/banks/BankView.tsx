import { type ReactElement, useMemo, useRef, useState } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { AccessSummary } from '../../analysis/access/summary.ts';
import { BANK_BYTES } from '../../tensor/hardware.ts';
import { exportedBanks } from '../../views/bank-figure.ts';
import { explanation } from '../../views/bank-reading.ts';
import type { Colouring } from '../../views/fills.ts';
import { Blank } from '../controls/Blank.tsx';
import { costText, costTone } from '../../service/accesses.ts';
import { useExportable } from '../state/exportables.ts';
import { Drawing } from '../picture/Drawing.tsx';
import { Chart } from './Chart.tsx';
import { Verdict } from './Verdict.tsx';
import { WordReadout } from './WordReadout.tsx';

/** What qualifies an access's count. */
export function Notes({
  access,
  more = [],
}: {
  readonly access: AccessSummary;
  readonly more?: readonly string[];
}): ReactElement {
  const { covers, notes, total } = access;
  const sum = total ? `: in all, ${costText(total)}` : '';
  return (
    <p className="notes" aria-label="Notes" role="note" tabIndex={0}>
      {[...new Set([...more, ...notes, `The verdict covers ${covers}${sum}.`])].join(' ')}
    </p>
  );
}

function ChartLegend({ picture }: { readonly picture: BankPicture }): ReactElement {
  const words = picture.lanes.map(({ phase, byte }) => `${phase} ${Math.floor(byte / BANK_BYTES)}`);
  return (
    <ul className="legend" aria-label="Legend">
      <li>
        <code>5</code> lane
      </li>
      {new Set(words).size < words.length && (
        <li>
          <code>
            <u>5</u>
          </code>{' '}
          and others
        </li>
      )}
      <li>
        <i className="sign sign-collision" /> collision
      </li>
      <li>
        <i className="sign sign-gap" /> rows left out
      </li>
      {picture.tile.grids.some((grid) => grid.holders?.rowAddress?.includes(1)) && (
        <li>
          <i className="sign sign-arrow" /> row address
        </li>
      )}
      <li>A row is 128 bytes</li>
    </ul>
  );
}

/** One instruction on the banks, beside its logical tile, with the count explained. */
export function BankView({
  access,
  picture,
}: {
  readonly access: AccessSummary;
  readonly picture: BankPicture;
}): ReactElement {
  const [colouring, setColouring] = useState<Colouring>();
  const side = useRef<HTMLDivElement>(null);
  useExportable(
    side,
    useMemo(() => exportedBanks(access, picture), [access, picture]),
  );
  if (picture.lanes.length === 0) {
    return (
      <Blank title={access.unknown === undefined ? 'Nothing to draw' : 'Unknown'}>
        {access.unknown ?? picture.notes[0]}
      </Blank>
    );
  }
  // A flat array is what the rows of memory already show.
  const hasTile = picture.tile.grids.some(({ rows }) => rows.size > 1);
  return (
    <>
      <p className="explanation" role="status" aria-label="Count">
        <Verdict tone={costTone(picture)} text={`${costText(picture)}.`} /> {explanation(picture, access.op)}{' '}
        {access.merged && (
          <Verdict
            tone={costTone(access.merged)}
            text={`If merged into ${access.merged.bytes} bytes: ${costText(access.merged)}.`}
          />
        )}
      </p>
      <div className="bank-view">
        <div className="bank-side" ref={side}>
          <Chart picture={picture} />
          <ChartLegend picture={picture} />
        </div>
        {hasTile && (
          <div className="tile-side" role="group" aria-label="Logical tile">
            <Drawing picture={picture.tile} wanted={colouring} onColouring={setColouring} inset />
          </div>
        )}
      </div>
      <Notes access={access} more={[...picture.notes, ...picture.tile.notes]} />
      <WordReadout picture={picture} />
    </>
  );
}
