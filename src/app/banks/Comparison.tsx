import { type ReactElement, type UIEvent, useMemo } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { afterEdits } from '../../analysis/fix/edits.ts';
import type { Edit } from '../../analysis/fix/fix.ts';
import { costText, costTone } from '../../service/accesses.ts';
import { resolveAccess } from '../state/keys.ts';
import { useStore } from '../state/store.ts';
import { type TrialRequest, useTrial } from '../state/trial.ts';
import { Chart } from './Chart.tsx';
import { Verdict } from './Verdict.tsx';

interface SideProps {
  readonly label: 'Before' | 'After';
  readonly picture?: BankPicture;
  readonly busy?: boolean;
  readonly excuse?: string;
}

function Side({ label, picture, busy, excuse }: SideProps): ReactElement {
  const isDrawn = picture && picture.lanes.length > 0;
  return (
    <section aria-label={label} aria-busy={busy}>
      <h3>
        {label} {isDrawn && <Verdict tone={costTone(picture)} text={costText(picture)} />}
      </h3>
      {isDrawn ? (
        <Chart picture={picture} foreign={label === 'After'} />
      ) : (
        <div className="blank">
          <p>{picture?.notes[0] ?? excuse}</p>
        </div>
      )}
    </section>
  );
}

/** The chart under the pointer or with the focus leads, so that a shorter one does not pull it back. */
function scrollTogether({ target, currentTarget }: UIEvent): void {
  if (!(target instanceof Element) || !target.matches(currentTarget.matches(':hover') ? ':hover' : ':focus')) return;
  for (const chart of currentTarget.querySelectorAll('.bank-chart')) chart.scrollTop = target.scrollTop;
}

interface ComparisonProps {
  readonly before: BankPicture;
  readonly text: string;
  readonly edits?: readonly Edit[];
}

/** The same warp and instruction, as written and in a run of the edited text. */
export function Comparison({ before, text, edits }: ComparisonProps): ReactElement {
  const options = useStore((state) => state.run?.options ?? state.workspace.options);
  const key = useStore((state) => state.workspace.access?.key);
  const { instruction, warp } = before;
  const request = useMemo(
    (): TrialRequest | undefined =>
      edits &&
      key && {
        ...afterEdits(text, options, edits),
        instruction,
        warp,
        choose: (report) => resolveAccess(report, key),
      },
    [text, edits, options, key, instruction, warp],
  );
  const { value, failure, pending } = useTrial(request);
  const error = value?.report.diagnostics.find(({ severity }) => severity === 'error');
  const lost = error ? `The edited text has an error: ${error.message}` : 'The edited text does not make this access.';
  const excuse = pending ? 'Running the edited text…' : (failure ?? lost);
  return (
    <div className="comparison" onScrollCapture={scrollTogether}>
      <Side label="Before" picture={before} />
      <Side
        label="After"
        picture={value?.picture}
        busy={pending}
        excuse={edits ? excuse : 'With no edit there is no text to run.'}
      />
    </div>
  );
}
