import type { ReactElement } from 'react';
import { count } from '../../algebra/format.ts';
import type { Accuracy } from '../../gemm/reference.ts';
import type { ShaderKind } from '../../gemm/wgsl/shader.ts';
import { rateText } from '../../views/speed-chart.ts';
import type { RunAnswer } from '../../workers/gpu.ts';
import { Icon } from '../controls/Icon.tsx';
import { stop, useGpu } from './gpu.ts';

export const kindNames: Readonly<Record<ShaderKind, string>> = { faithful: 'Faithful', fast: 'Fast' };

const short = (value: number): string => String(Number(value.toPrecision(3)));

function accuracyText({ compared, total, maxError, wrong, firstWrong }: Accuracy): string {
  const scope = compared < total ? `a sample of ${compared} elements` : count(total, 'element');
  if (!firstWrong)
    return `Matches the reference in ${scope}, with a largest error of ${maxError === 0 ? 0 : maxError.toExponential(1)}.`;
  const { m, n, got, expected } = firstWrong;
  const first = Number.isNaN(got)
    ? 'was never written'
    : `is ${got.toPrecision(6)}, and should be ${expected.toPrecision(6)}`;
  return `Wrong in ${wrong} of ${scope}: C(${m},${n}) ${first}.`;
}

export function Outcome({
  kind,
  answer,
}: {
  readonly kind: ShaderKind;
  readonly answer: RunAnswer;
}): ReactElement | null {
  if ('stopped' in answer) return null;
  const result = 'result' in answer ? answer.result : undefined;
  const isRight = result?.accuracy.wrong === 0;
  return (
    <li data-kind={kind} data-valid={isRight}>
      <Icon name={isRight ? 'check' : 'error'} />
      <strong>{kindNames[kind]}</strong>
      {'failure' in answer && <span>{answer.failure}</span>}
      {result && (
        <span>
          {accuracyText(result.accuracy)} <strong>{rateText(result.tflops)}</strong>
          {`: ${short(result.milliseconds)} ms by ${result.clock === 'timestamps' ? 'timestamp queries' : 'the wall clock'}`}
          {result.runs > 1 && result.clock === 'timestamps' ? `, the median of ${result.runs} runs.` : '.'}{' '}
          <span className="hint">{result.notes.join(' ')}</span>
        </span>
      )}
    </li>
  );
}

/** What is running, with the button that stops it. */
export function Progress(): ReactElement | null {
  const busy = useGpu((state) => state.busy);
  if (!busy) return null;
  const { task, fraction } = busy;
  const label =
    task === 'sweep' ? 'Sweeping' : `${fraction === undefined ? 'Compiling' : 'Running'} the ${task} shader`;
  return (
    <>
      <button type="button" onClick={stop}>
        Stop
      </button>
      <label className="field">
        <progress value={fraction} />
        <span>{label}</span>
      </label>
    </>
  );
}
