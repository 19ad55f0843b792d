import type { ReactElement } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { BANKS } from '../../tensor/hardware.ts';
import { bankOf } from '../../views/bank-chart.ts';
import { lanesOnBank, spotsOf } from '../../views/bank-reading.ts';
import { findElement, type TensorElement } from '../../views/element.ts';
import { read } from '../../views/reading.ts';
import { type Field, ReadoutBar } from '../controls/ReadoutBar.tsx';
import { selectedSpot } from '../state/selection.ts';
import { useStore } from '../state/store.ts';
import { FollowButton } from '../picture/FollowButton.tsx';

function fields(picture: BankPicture, element: TensorElement, thread?: number): Field[] | undefined {
  const cell = findElement(picture.tile, element);
  const reading = cell && read(cell);
  const place: Field[] = [
    ['Coordinate', reading?.coordinate],
    ['Offset', element.offset ?? undefined],
  ];
  const spots = spotsOf(picture, element);
  const spot = spots.find(({ lanes }) => lanes.some((lane) => lane.thread === thread)) ?? spots.at(0);
  if (!spot) return reading && [...place, ['Bank', reading.bank], ['Lane', 'none in this instruction']];
  const lane = spot.lanes.find((each) => each.thread === thread) ?? spot.lanes[0];
  const bank = bankOf(spot.word);
  const load = picture.phases[lane.phase].loads[bank];
  return [
    ...place,
    ['Byte', lane.byte + Math.floor((((element.offset ?? 0) - lane.offset) * picture.elementBits) / 8)],
    ['Row', Math.floor(spot.word / BANKS)],
    ['Bank', bank],
    ['Thread', lane.thread],
    ['Lane', lane.lane],
    ['Phase', lane.phase + 1],
    ['Cost', load],
    [load > 1 ? 'Colliding lanes' : 'Lanes on this bank', lanesOnBank(picture, lane.phase, bank)],
  ];
}

/** The hovered element, else the selected one, as this instruction touches it. */
export function WordReadout({ picture }: { readonly picture: BankPicture }): ReactElement {
  const selection = useStore((state) => state.workspace.selection);
  const { element, thread } = useStore((state) => state.hover) ?? selection;
  return (
    <ReadoutBar
      fields={element?.elements === picture.elements ? fields(picture, element, thread) : undefined}
      hint="Point at a lane or a cell to read it; click to select its thread."
    >
      <FollowButton spot={selectedSpot(picture.tile, selection)} />
    </ReadoutBar>
  );
}
