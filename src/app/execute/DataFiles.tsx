import type { ReactElement } from 'react';
import type { OperandSummary, Table } from '../../analysis/execution/result.ts';
import { type Role, fitsOperand } from '../../analysis/execution/role.ts';
import { Picker } from '../controls/fields.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { useStore } from '../state/store.ts';
import { useSession } from './session.ts';
import { filesInUse, setFor, setRole } from './settings.ts';

interface FileRowProps {
  readonly file: string;
  /** Absent if this browser does not have it. */
  readonly table: Table | undefined;
  readonly operands: readonly OperandSummary[];
}

const roleText = ({ operand, isExpected }: Role): string => `${isExpected ? 'expected' : 'input'} ${operand}`;

function FileRow({ file, table, operands }: FileRowProps): ReactElement {
  const { inputs = {}, reference, output } = useStore((state) => state.workspace.execution) ?? {};
  const compared = useSession(({ report }) => report?.comparison?.output);
  const operand =
    reference === file ? (output ?? compared ?? 'output') : Object.keys(inputs).find((name) => inputs[name] === file);
  const own = operand === undefined ? undefined : { operand, isExpected: reference === file };
  const fits = operands.filter((each) => table && fitsOperand(table, each));
  const offered = [
    ...fits
      .filter(({ isRead, isWritten }) => isRead || !isWritten)
      .map(({ name }) => ({ operand: name, isExpected: false })),
    ...fits.filter(({ isWritten }) => isWritten).map(({ name }) => ({ operand: name, isExpected: true })),
  ];
  const roles = new Map([...offered, ...(own ? [own] : [])].map((role) => [roleText(role), role]));
  const remove = (): void => {
    setRole(file, undefined);
    setFor('tables', file, undefined);
  };
  return (
    <tr>
      <th scope="row">
        <code>{file}</code>
      </th>
      <td className="input-role">
        {table ? `${table.shape.join('×')}${fits.length > 0 ? '' : ', which fits no operand'}` : 'not in this browser'}
      </td>
      <td>
        <Picker
          label={`Role of ${file}`}
          value={own && roleText(own)}
          choices={[[undefined, 'not used'], ...[...roles.keys()].map((text) => [text, text] as const)]}
          onChange={(text) => setRole(file, roles.get(text ?? ''))}
        />
      </td>
      <td>
        <IconButton icon="close" label={`Remove ${file}`} onClick={remove} />
      </td>
    </tr>
  );
}

/** The rows for a workspace's data files, in the table of its operands. */
export function DataFiles({ operands }: Pick<FileRowProps, 'operands'>): ReactElement | null {
  const view = useStore((state) => state.workspace.execution) ?? {};
  const tables = useSession((session) => session.tables);
  const files = [...new Set([...Object.keys(view.tables ?? {}), ...filesInUse(view)])];
  if (files.length === 0) return null;
  return (
    <tbody aria-label="Data files">
      <tr className="execute-heading">
        <th scope="col" colSpan={2}>
          File
        </th>
        <th scope="col" colSpan={2}>
          Its role
        </th>
      </tr>
      {files.map((file) => (
        <FileRow key={file} file={file} table={tables?.get(file)} operands={operands} />
      ))}
    </tbody>
  );
}
