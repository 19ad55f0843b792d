import type { ReactElement } from 'react';
import { binary, hex, packed } from '../../numerics/anatomy.ts';
import { BLOCK_FORMATS, type BlockFormat, type ScaledBlock, scaledBlocks } from '../../numerics/block-scale.ts';
import { errorText, numberText } from '../../numerics/number-text.ts';
import { rangeOf } from '../../numerics/round-style.ts';
import { FLOAT } from '../../numerics/scalar-type.ts';
import { Headings } from '../controls/Headings.tsx';
import { Picker } from '../controls/fields.tsx';
import { Problem } from './Problem.tsx';
import { type Settings, settings } from './settings.ts';
import { valueList } from './value-list.ts';

const short = (value: number): string => numberText(Number(value.toPrecision(7)));

/** The input as a bar from zero, and what comes back as a tick. */
function Bar({
  input,
  value,
  reach,
}: {
  readonly input: number;
  readonly value: number;
  readonly reach: number;
}): ReactElement {
  const at = (x: number): number => 50 + (50 * x) / reach || 50;
  return (
    <div className="number-bar" aria-hidden="true">
      <span style={{ left: `${Math.min(50, at(input))}%`, width: `${Math.abs(at(input) - 50)}%` }} />
      <i style={{ left: `${at(value)}%` }} />
    </div>
  );
}

function Block({
  format,
  block,
  index,
}: {
  readonly format: BlockFormat;
  readonly block: ScaledBlock;
  readonly index: number;
}): ReactElement {
  const { element } = format;
  const { largest, scale, items } = block;
  const top = rangeOf(element)[1];
  const reach = Math.max(largest, ...items.map(({ value }) => Math.abs(value)));
  const words = packed(
    element,
    items.map(({ stored }) => element.encode(stored)),
  );
  return (
    <section aria-label={`Block ${index}`}>
      <h2>
        Block {index}: scale {short(scale)}
      </h2>
      <p className="hint">
        The largest magnitude, {short(largest)}, over {top} is {short(largest / top)}. As {format.scale.name} that is{' '}
        {short(scale)}, the byte <code>{hex(format.scale.encode(scale), 8)}</code>.
      </p>
      <table className="number-table" aria-label={`Values of block ${index}`}>
        <Headings
          columns={['Input', '÷ scale', 'Stored', 'Bits', '× scale', 'Error', 'Input as a bar, result as a tick']}
        />
        <tbody>
          {items.map(({ input, stored, value }, i) => (
            <tr key={i}>
              <th scope="row">{short(input)}</th>
              <td>{scale === 0 ? '–' : numberText(Number((input / scale).toPrecision(4)))}</td>
              <td>{numberText(stored)}</td>
              <td>{binary(element, element.encode(stored))}</td>
              <td>{short(value)}</td>
              <td className="number-error">
                {errorText(value - input)}
                {value === 0 && input !== 0 && ', lost'}
              </td>
              <td>
                <Bar input={input} value={value} reach={reach} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>
        <span className="hint">In registers </span>
        <code>{words.map((word) => hex(word, 32)).join(' ')}</code>
      </p>
    </section>
  );
}

export function Blocks({ state }: { readonly state: Settings }): ReactElement {
  const format = BLOCK_FORMATS.find(({ name }) => name === state.blockFormat) ?? BLOCK_FORMATS[0];
  const { values, problem } = valueList(state.block);
  return (
    <div className="number-columns number-blocks">
      <section aria-label="Inputs" className="number-detail">
        <Picker
          label="Format"
          value={format.name}
          choices={BLOCK_FORMATS.map(({ name }) => [name, name])}
          onChange={(blockFormat) => settings.set({ blockFormat })}
        />
        <p className="hint">
          Each {format.length} values of {format.element.name} share one {format.scale.name} scale factor:{' '}
          {format.element.bits + 8 / format.length} bits a value. One large value coarsens its whole block.
        </p>
        <p className="hint">
          The rule used here: each value becomes a float, and the scale is the block’s largest magnitude over{' '}
          {rangeOf(format.element)[1]},{' '}
          {format.scale.format?.rounding === 'up'
            ? 'rounded up to a power of two, as CUTLASS converts to ue8m0. Nothing is then clipped. A rule that rounds the exponent down gives a scale that may be half of this one.'
            : 'rounded to the nearest ue4m3, so the largest value may be clipped. No second scale for the whole tensor is applied.'}
        </p>
        <textarea
          aria-label="Values"
          rows={5}
          spellCheck={false}
          value={state.block}
          placeholder="Numbers, with spaces or commas between them"
          onChange={({ target }) => settings.set({ block: target.value })}
        />
        {problem && <Problem text={problem} />}
      </section>
      <section aria-label="Blocks">
        <div className="scroll number-detail" tabIndex={0} role="group" aria-label="Scaled blocks">
          {values.length === 0 && <p className="hint">Type some values to see them scaled.</p>}
          {scaledBlocks(format, values.map(FLOAT.decode)).map((block, index) => (
            <Block key={index} format={format} block={block} index={index} />
          ))}
        </div>
      </section>
    </div>
  );
}
