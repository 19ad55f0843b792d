import type { ReactElement } from 'react';
import { hex } from '../../numerics/anatomy.ts';
import type { DataType } from '../../numerics/data-type.ts';
import { errorText, numberText, parseNumber } from '../../numerics/number-text.ts';
import { Bits } from './Bits.tsx';
import { flipTo, patternIn } from './pattern.ts';
import { FORMATS, type Settings, settings } from './settings.ts';

interface FormatsProps {
  readonly state: Settings;
  /** The bits of the float. */
  readonly input: number;
}

function Row({ format, state, input }: FormatsProps & { readonly format: DataType }): ReactElement {
  const { type, cpp } = format;
  const pattern = patternIn(format, input, state);
  const value = type.decode(pattern);
  const error = value - parseNumber(state.value);
  return (
    <tr data-chosen={cpp === state.format || undefined}>
      <th scope="row">
        <button
          type="button"
          className="quiet"
          aria-pressed={cpp === state.format}
          onClick={() => settings.set({ format: cpp })}
        >
          {cpp}
        </button>
      </th>
      <td>
        <Bits type={type} pattern={pattern} label={cpp} onFlip={(next) => flipTo(format, next)} />
      </td>
      <td className="number-hex">{hex(pattern, type.bits)}</td>
      <td>{numberText(value)}</td>
      <td className="number-error">{errorText(Number.isFinite(error) ? error : NaN)}</td>
    </tr>
  );
}

/** One value in every format. */
export function Formats(props: FormatsProps): ReactElement {
  return (
    <table className="number-table number-formats" aria-label="The value in each format">
      <thead>
        <tr>
          <th scope="col">Format</th>
          <th scope="col">
            <span className="number-key">
              {(['sign', 'exponent', 'mantissa'] as const).map((name) => (
                <span key={name} data-field={name}>
                  {name}
                </span>
              ))}
              Click a bit to flip it
            </span>
          </th>
          <th scope="col" className="number-hex">
            Pattern
          </th>
          <th scope="col">Holds</th>
          <th scope="col">Error</th>
        </tr>
      </thead>
      {['float', 'integer'].map((category) => (
        <tbody key={category}>
          {FORMATS.filter(({ type }) => type.category === category).map((format) => (
            <Row key={format.cpp} format={format} {...props} />
          ))}
        </tbody>
      ))}
    </table>
  );
}
