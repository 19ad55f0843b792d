import type { ReactElement } from 'react';
import {
  type ExecutionReport,
  ORDERS,
  type OperandSummary,
  PATTERNS,
  REFERENCES,
} from '../../analysis/execution/result.ts';
import { operandRole, orderOrigin } from '../../analysis/execution/wording.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { Picker } from '../controls/fields.tsx';
import { useStore } from '../state/store.ts';
import { runAgain } from './session.ts';
import { changeExecution, chooseTable, isLost, setFor } from './settings.ts';

interface SourcePickerProps {
  readonly label: string;
  readonly value: string | undefined;
  /** What having no value means. */
  readonly fallback: string;
  readonly choices: readonly string[];
  readonly onChange: (value: string | undefined) => void;
}

const anotherFile = '';

/** One of the choices, or a file. */
function SourcePicker({ label, value, fallback, choices, onChange }: SourcePickerProps): ReactElement {
  const file =
    value === undefined || choices.includes(value)
      ? []
      : [[value, isLost(value) ? `${value} (drop it again)` : value] as const];
  const takeFile = (name: string): void => {
    onChange(name);
    // The file may have changed under the same name.
    runAgain();
  };
  return (
    <Picker<string | undefined>
      label={label}
      value={value}
      choices={[
        [undefined, fallback],
        ...choices.map((choice) => [choice, choice] as const),
        ...file,
        [anotherFile, '.npy or CSV file…'],
      ]}
      onChange={(next) => (next === anotherFile ? chooseTable(takeFile) : onChange(next))}
    />
  );
}

function Row({ operand }: { readonly operand: OperandSummary }): ReactElement {
  const { name, shape, type, order, source } = operand;
  const { inputs, orders } = useStore((state) => state.workspace.execution) ?? {};
  const input = inputs?.[name];
  const own = input === undefined && source !== 'program' ? (source ?? 'nothing') : 'its own values';
  return (
    <tr>
      <th scope="row">
        <code>{name}</code>
      </th>
      <td className="input-role">
        {shape.join('×')} {type}, {operandRole(operand)}
      </td>
      <td>
        <Picker
          label={`Order of ${name}`}
          value={orders?.[name]}
          choices={[
            [undefined, orders?.[name] ? 'default' : `${order ?? 'strided'} (${orderOrigin(operand)})`],
            ...ORDERS.map((each) => [each, each] as const),
          ]}
          onChange={(next) => setFor('orders', name, next)}
        />
      </td>
      <td>
        <SourcePicker
          label={`Values of ${name}`}
          value={input}
          fallback={input === undefined ? own : 'default'}
          choices={PATTERNS}
          onChange={(next) => setFor('inputs', name, next)}
        />
      </td>
    </tr>
  );
}

export function Operands({ report: { operands, comparison } }: { readonly report: ExecutionReport }): ReactElement {
  const { seed = 1, reference } = useStore((state) => state.workspace.execution) ?? {};
  if (operands.length === 0) return <p className="hint">This launch is given no global memory.</p>;
  return (
    <>
      <table className="inputs execute-operands" aria-label="Operands">
        <thead>
          <tr>
            <th scope="col" colSpan={2}>
              Operand
            </th>
            <th scope="col">The data lies</th>
            <th scope="col">It starts with</th>
          </tr>
        </thead>
        <tbody>
          {operands.map((operand) => (
            <Row key={operand.name} operand={operand} />
          ))}
        </tbody>
      </table>
      <div className="run-settings execute-settings">
        <SourcePicker
          label="Reference"
          value={reference}
          fallback={reference === undefined && comparison ? comparison.formula : 'whichever fits'}
          choices={[...REFERENCES, 'none']}
          onChange={(next) => changeExecution({ reference: next })}
        />
        <IndexPicker label="Seed" value={seed} size={10_000} onChange={(next) => changeExecution({ seed: next })} />
        <span className="hint">A .npy or CSV file can be dropped anywhere.</span>
      </div>
    </>
  );
}
