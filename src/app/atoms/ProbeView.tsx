import { type ReactElement, useMemo, useState } from 'react';
import type { Sheet } from '../../analysis/atoms/sheet.ts';
import type { Operation } from '../../atoms/catalogue/operation.ts';
import { whyNotProbed } from '../../protocol/probing.ts';
import { settings } from './settings.ts';
import { Picker } from '../controls/fields.tsx';
import { Drawing } from '../picture/Drawing.tsx';
import { useConnection } from '../companion/connection.ts';
import { Failure, JobButton, Lack, Mark, Progress } from '../companion/JobParts.tsx';
import { overlay } from '../companion/overlay.ts';
import { createTask } from '../companion/task.ts';

const task = createTask<'probe'>();

const SOURCES = [
  [true, 'the GPU'],
  [false, 'the catalogue'],
] as const;

/** The atom's own sheet, with the holders that the real instruction shows laid over it. */
export function ProbeView({ op, sheet }: { readonly op: Operation; readonly sheet: Sheet }): ReactElement {
  const { colouring } = settings.use();
  const state = task.use();
  const cc = useConnection(({ status }) => status?.gpu?.cc);
  const [showsGpu, setShowsGpu] = useState(true);
  const job = state.body?.atoms?.[0] === op.name ? state.job : undefined;
  const probed = job?.result?.atoms[0];
  const found = useMemo(() => (probed?.operands.length ? overlay(sheet, op, probed) : undefined), [sheet, op, probed]);
  const refusal = cc === undefined ? undefined : whyNotProbed(op, cc);
  const elements = probed?.operands.reduce((sum, operand) => sum + operand.found.length, 0).toLocaleString('en');
  const summary = probed && (
    <Mark agreement={probed.agreement}>
      {probed.note ?? `All ${elements} elements are where the catalogue has them`}
    </Mark>
  );
  return (
    <div className="pane probe">
      <div className="job-bar">
        <JobButton
          kind="probe"
          disabled={refusal !== undefined}
          onClick={() => task.start('probe', { atoms: [op.name] })}
        >
          Probe
        </JobButton>
        <Lack kind="probe" subject="A probe" />
        {!job && (
          <span className="hint">
            {refusal
              ? `Not on this GPU: ${refusal}.`
              : 'It runs the real instruction on tagged values, and finds which thread holds which element.'}
          </span>
        )}
        <Progress job={job} summary={summary} onCancel={task.cancel} />
        {found && (
          <span className="hint">
            {job?.result?.method}
            {found.differing.length > 0 && '. The cells that differ are ringed.'}
          </span>
        )}
        <span className="spacer" />
        {found && <Picker label="Holders from" value={showsGpu} choices={SOURCES} onChange={setShowsGpu} />}
      </div>
      <Failure job={job} />
      <Drawing
        picture={found && showsGpu ? found.picture : sheet.picture}
        linked={found?.differing}
        opensWhole={sheet.opensWhole}
        wanted={colouring}
        onColouring={(next) => settings.set({ colouring: next })}
      />
    </div>
  );
}
