import type { ReactElement } from 'react';
import { ORDERS, type OperandSummary, PATTERNS } from '../../analysis/execution/result.ts';
import { operandRole, orderOrigin } from '../../analysis/execution/wording.ts';
import { IndexPicker } from '../controls/IndexPicker.tsx';
import { Picker } from '../controls/fields.tsx';
import { useStore } from '../state/store.ts';
import { DataFiles } from './DataFiles.tsx';
import { chooseTables } from './dropping.ts';
import { useSession } from './session.ts';
import { changeExecution, referenceChoices, setFor } from './settings.ts';

interface SourcePickerProps {
  readonly label: string;
  readonly value: string | undefined;
  /** What having no value means. */
  readonly fallback: string;
  readonly choices: readonly string[];
  readonly onChange: (value: string | undefined) => void;
}

/** One of the choices, or a data file. */
function SourcePicker({ label, value, fallback, choices, onChange }: SourcePickerProps): ReactElement {
  const tables = useStore((state) => state.workspace.execution?.tables);
  const all = new Set([...choices, ...Object.keys(tables ?? {}), ...(value === undefined ? [] : [value])]);
  return (
    <Picker<string | undefined>
      label={label}
      value={value}
      choices={[[undefined, fallback], ...[...all].map((choice) => [choice, choice] as const)]}
      onChange={onChange}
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

export function Operands(): ReactElement {
  const { operands = [], report } = useSession();
  const comparison = report?.comparison;
  const { seed = 1, reference } = useStore((state) => state.workspace.execution) ?? {};
  return (
    <>
      {report && operands.length === 0 && <p className="hint">This launch is given no global memory.</p>}
      <table className="inputs execute-operands" aria-label="Operands">
        <colgroup>
          <col span={2} />
          <col className="execute-order" />
        </colgroup>
        <DataFiles operands={operands} />
        <tbody hidden={operands.length === 0}>
          <tr className="execute-heading">
            <th scope="col" colSpan={2}>
              Operand
            </th>
            <th scope="col">The data lies</th>
            <th scope="col">It starts with</th>
          </tr>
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
          choices={referenceChoices}
          onChange={(next) => changeExecution({ reference: next, output: undefined })}
        />
        <IndexPicker label="Seed" value={seed} size={10_000} onChange={(next) => changeExecution({ seed: next })} />
        <button type="button" title="A .npy, .npz or CSV file. It can also be dropped anywhere" onClick={chooseTables}>
          Add a file…
        </button>
      </div>
    </>
  );
}
