import { type ReactElement, useMemo, useState } from 'react';
import type { PlanLayouts } from '../../gemm/layouts.ts';
import { MODES, type Ownership } from '../../gemm/ownership.ts';
import { ownershipPicture } from '../../gemm/pictures.ts';
import type { Plan } from '../../gemm/plan.ts';
import { Icon } from '../controls/Icon.tsx';
import { Tabs, tabLabel } from '../controls/Tabs.tsx';
import { PictureView } from './PictureView.tsx';

function titleOf({ operand, hop }: Ownership): string {
  const name = operand.toUpperCase();
  return operand === 'c'
    ? 'C stored'
    : { copy: `${name} copied`, smem: `${name} shared`, mma: `${name} fragments` }[hop];
}

function firstDifference(plan: Plan, { operand, hop, threads, predicted, recorded }: Ownership): string {
  const i = recorded.findIndex((index, at) => index !== predicted[at]);
  const rows = plan.tile[MODES[operand][0]];
  const element = (index: number): string =>
    index < 0 ? 'nothing' : `${operand.toUpperCase()}(${index % rows},${Math.floor(index / rows)})`;
  const who = hop === 'smem' ? `offset ${i}` : `thread ${i % threads}, value ${Math.floor(i / threads)}`;
  return `${who} had ${element(recorded[i])}, and the plan says ${element(predicted[i])}`;
}

interface OwnershipViewProps {
  readonly plan: Plan;
  readonly layouts: PlanLayouts;
  readonly ownership: readonly Ownership[];
  readonly block: number;
}

/** What the faithful shader recorded, over the picture that the plan predicts. */
export function OwnershipView({ plan, layouts, ownership, block }: OwnershipViewProps): ReactElement {
  const [wanted, setWanted] = useState<string>();
  const wrong = ownership.find(({ differing }) => differing > 0);
  const shown = ownership.find((each) => titleOf(each) === wanted) ?? wrong ?? ownership[ownership.length - 1];
  const picture = useMemo(() => ownershipPicture(plan, layouts, shown), [plan, layouts, shown]);
  const total = (field: 'touched' | 'differing'): number => ownership.reduce((sum, each) => sum + each[field], 0);
  const example = shown.differing > 0 ? shown : wrong;
  return (
    <>
      <ul className="plan-checks" aria-label="Ownership">
        <li data-valid={!wrong}>
          <Icon name={wrong ? 'error' : 'check'} />
          <strong>Ownership</strong>
          <span>
            {example
              ? `${total('differing')} records of block ${block} differ from the prediction. In “${titleOf(example)}”, ${firstDifference(plan, example)}.`
              : `All ${total('touched')} records of block ${block}, over its first K tile, are as predicted.`}
          </span>
        </li>
      </ul>
      <div className="pane-controls">
        <Tabs
          label="Record"
          tabs={ownership.map((each) => ({
            id: titleOf(each),
            label: tabLabel(titleOf(each), each.differing, ' differ', 'error'),
          }))}
          selected={titleOf(shown)}
          onSelect={setWanted}
        />
      </div>
      <PictureView picture={picture} />
    </>
  );
}
