import type { ReactElement } from 'react';
import type { Input, Report } from '../../machine/report.ts';
import { Sweep } from '../banks/Sweep.tsx';
import { Picker, TextField } from '../controls/fields.tsx';
import { IconButton } from '../controls/Icon.tsx';
import { setLet, setOptions } from '../state/documents.ts';
import { lineLabel } from '../state/files.ts';
import { goTo } from '../state/showing.ts';
import { useStore } from '../state/store.ts';
import { joinWords, splitWords } from '../state/words.ts';
import type { Options } from '../state/workspace.ts';

const architectures = ['sm_70', 'sm_75', 'sm_80', 'sm_86', 'sm_89', 'sm_90', 'sm_100', 'sm_120'];

/** An entry's id may end in the line of an overload, which stays last: `gemm<float>:327`. */
function withArguments(id: string, text: string): string {
  return text.trim() === '' ? id : id.replace(/(:\d+)?$/, (line) => `<${text}>${line}`);
}

function RunSettings({ report, options }: { readonly report?: Report; readonly options: Options }): ReactElement {
  const { arch, args = [], defines = [] } = options;
  const entry = options.entry?.replace(/<.*>/s, '');
  const given = /<(.*)>/s.exec(options.entry ?? '')?.[1] ?? '';
  const entries = report?.entries ?? [];
  const chosen = entries.find(({ id }) => id === report?.entry);
  const running = chosen?.name ?? 'top level';
  const entryChoices: [string | undefined, string][] = [
    [undefined, entry === undefined ? `${running} (assumed)` : 'Assume'],
    ...entries.map((each): [string, string] => [each.id, `${each.name}, ${lineLabel(each)}`]),
  ];
  if (entry !== undefined && !entries.some(({ id }) => id === entry)) entryChoices.push([entry, entry]);
  const archChoices: [string | undefined, string][] = [
    [undefined, arch === undefined && report ? `${report.arch} (assumed)` : 'Assume'],
    ...[...new Set([...architectures, ...(arch ? [arch] : [])])].map((name): [string, string] => [name, name]),
  ];
  return (
    <div className="run-settings">
      {entryChoices.length > 1 && (
        <Picker label="Entry" value={entry} choices={entryChoices} onChange={(next) => setOptions({ entry: next })} />
      )}
      {(chosen?.isTemplate || given !== '') && (
        <span className="field">
          <span>with</span>
          <TextField
            label="Template arguments of the entry"
            placeholder="template arguments"
            value={given}
            onChange={(text) => setOptions({ entry: withArguments(entry ?? chosen?.id ?? '', text) })}
          />
        </span>
      )}
      <Picker label="Target" value={arch} choices={archChoices} onChange={(next) => setOptions({ arch: next })} />
      {(report?.takesArgs || args.length > 0) && (
        <span className="field">
          <span>Arguments</span>
          <TextField
            label="Arguments of main"
            placeholder="none"
            value={joinWords(args)}
            onChange={(line) => setOptions({ args: splitWords(line) })}
          />
        </span>
      )}
      {report?.language !== 'python' && (
        <span className="field">
          <span>Macros</span>
          <TextField
            label="Macros"
            placeholder="NAME=VALUE"
            value={joinWords(defines)}
            onChange={(line) => setOptions({ defines: splitWords(line).map((word) => word.replace(/^-D/, '')) })}
          />
        </span>
      )}
    </div>
  );
}

function InputRow({ input, typed }: { readonly input: Input; readonly typed?: string }): ReactElement {
  const { name, role, value, line, assumed } = input;
  const kernelLets = useStore((state) => state.workspace.options.kernelLets) ?? {};
  const isPerKernel = !assumed && Object.values(kernelLets).some((lets) => Object.hasOwn(lets, name));
  return (
    <tr>
      <th scope="row">
        <code>{name}</code>
      </th>
      <td className="input-value">
        <TextField
          label={`Value of ${name}`}
          value={typed ?? value}
          placeholder="unknown"
          onChange={(next) => setLet(name, next)}
        />
      </td>
      <td>
        {typed === undefined && isPerKernel ? (
          <span className="count">the kernel’s</span>
        ) : typed === undefined ? (
          <span className="count warning">{value === '' ? 'needed' : 'assumed'}</span>
        ) : (
          <IconButton icon="close" label={`Reset ${name}`} onClick={() => setLet(name, '')} />
        )}
      </td>
      <td className="input-role" title={role}>
        {role}
      </td>
      <td>
        {line > 0 && (
          <button type="button" className="link" title={lineLabel(input)} onClick={() => goTo(input)}>
            {lineLabel(input)}
          </button>
        )}
      </td>
    </tr>
  );
}

export function Inputs(): ReactElement {
  const report = useStore((state) => state.report);
  const options = useStore((state) => state.workspace.options);
  const typed = new Map(Object.entries(options.lets ?? {}));
  const asked = new Map(report?.inputs.map((input) => [input.name, input]));
  const unused = [...typed].filter(([name]) => !asked.has(name));
  const rows = [
    ...asked.values(),
    ...unused.map(([name, value]) => ({ name, value, role: 'not asked for by this text', assumed: false, line: 0 })),
  ];
  return (
    <>
      {report?.language !== 'notation' && <RunSettings report={report} options={options} />}
      {rows.length > 0 ? (
        <table className="inputs">
          <tbody>
            {rows.map((input) => (
              <InputRow key={input.name} input={input} typed={typed.get(input.name)} />
            ))}
          </tbody>
        </table>
      ) : (
        report && <p className="hint">The text defines everything that it uses.</p>
      )}
      {report && report.launches.length > 0 && <Sweep />}
    </>
  );
}
