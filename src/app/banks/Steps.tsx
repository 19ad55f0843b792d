import { range } from 'd3';
import type { ReactElement } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { Stepper } from '../controls/fields.tsx';
import type { Step } from '../state/workspace.ts';

interface StepsProps {
  readonly picture: BankPicture;
  readonly step: Step;
  readonly onStep: (step: Step) => void;
}

/** Chooses the warp and the instruction. Until one is chosen, the picture is of the worst. */
export function Steps({ picture, step, onStep }: StepsProps): ReactElement {
  const { warps, instructions } = picture;
  // The picture lags behind a choice, and quick clicks must each count.
  const within = (index: number | undefined, count: number): number | undefined =>
    index !== undefined && index < count ? index : undefined;
  const warp = within(step.warp, warps) ?? picture.warp;
  const instruction = within(step.instruction, instructions.length) ?? picture.instruction;
  return (
    <>
      {warps > 1 && (
        <Stepper
          label="Warp"
          value={warp}
          labels={range(warps).map(String)}
          onChange={(next) => onStep({ warp: next, instruction })}
        />
      )}
      {instructions.length > 1 && (
        <Stepper
          label="Step"
          value={instruction}
          labels={instructions.map((label) => label.replace(', instruction ', ' · '))}
          onChange={(next) => onStep({ warp, instruction: next })}
        />
      )}
      {warps * instructions.length > 1 && (
        <button
          type="button"
          className="quiet"
          disabled={(step.warp ?? step.instruction) === undefined}
          title="Show the warp and the instruction that cost the most"
          onClick={() => onStep({ warp: undefined, instruction: undefined })}
        >
          Worst
        </button>
      )}
    </>
  );
}
