import type { ReactElement } from 'react';
import { fieldValue, fieldsOf, formula, hex, rounding, roundings } from '../../numerics/anatomy.ts';
import type { DataType } from '../../numerics/data-type.ts';
import { errorText, numberText, parseNumber } from '../../numerics/number-text.ts';
import { type Side, rangeOf } from '../../numerics/round-style.ts';
import { FLOAT, type ScalarType } from '../../numerics/scalar-type.ts';
import { Headings } from '../controls/Headings.tsx';
import { Picker, TextField } from '../controls/fields.tsx';
import { Neighbours } from './Neighbours.tsx';
import { Problem } from './Problem.tsx';
import { Register } from './Register.tsx';
import { patternIn } from './pattern.ts';
import { type Settings, settings } from './settings.ts';
import { valueList } from './value-list.ts';

interface DetailProps {
  readonly format: DataType;
  readonly state: Settings;
  readonly input: number;
}

const SPECIALS = {
  ieee: 'It has infinities and NaN.',
  nan: 'It has NaN, and no infinity.',
  none: 'Every pattern is a number.',
};

const short = (value: number): string => String(Number(value.toPrecision(10)));

function reach(type: ScalarType): string {
  const { format } = type;
  const range = `From ${rangeOf(type).map(short).join(' to ')}.`;
  if (!format) return range;
  const least =
    format.mantissaBits > 0
      ? ` The least above zero is ${type.decode(2 ** (format.padding ?? 0)).toPrecision(3)}.`
      : '';
  return `${range}${least} ${SPECIALS[format.specials]}${format.saturates ? ' Larger values saturate.' : ''}`;
}

function Styles({ format: { type }, state, input }: DetailProps): ReactElement {
  const results = roundings(type, input, state.side);
  const cast = type.format?.rounding;
  const typed = parseNumber(state.value);
  return (
    <section>
      <h3>
        Round styles
        <Picker<Side>
          label="Converted"
          value={state.side}
          choices={[
            ['host', 'on the host'],
            ['device', 'in a kernel'],
          ]}
          onChange={(side) => settings.set({ side })}
        />
      </h3>
      <table className="number-table" aria-label="Round styles">
        <Headings columns={['NumericConverter', 'Holds', 'Error']} />
        <tbody>
          {results.map(({ style, value }) => (
            <tr key={style}>
              <th scope="row">{style}</th>
              <td>{numberText(value)}</td>
              <td className="number-error">{errorText(Number.isFinite(value - typed) ? value - typed : NaN)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        Under any other style CUTLASS does a plain cast, which{' '}
        {cast
          ? { even: 'rounds to nearest, ties to even', away: 'rounds ties away from zero', up: 'rounds up' }[cast]
          : 'cuts the fraction off'}
        .
      </p>
    </section>
  );
}

/** The value in the chosen format. */
export function Detail(props: DetailProps): ReactElement {
  const { format, state, input } = props;
  const { type } = format;
  const pattern = patternIn(format, input, state);
  const others = valueList(state.others);
  const patterns = others.values.map((each) => rounding(type, each, 'round_to_nearest', state.side).pattern);
  return (
    <>
      <section>
        <h3>Fields</h3>
        <dl className="number-fields">
          {fieldsOf(type)
            .filter(({ name }) => name !== 'unused')
            .map((field) => (
              <div key={field.name} data-field={field.name}>
                <dt>
                  {field.name}, {field.width} bit{field.width > 1 && 's'}
                </dt>
                <dd>{fieldValue(pattern, field)}</dd>
              </div>
            ))}
        </dl>
        <p role="status" aria-label="Formula">
          <code>
            {hex(pattern, type.bits)} is {numberText(type.decode(pattern))}: {formula(type, pattern)}
          </code>
        </p>
        <p className="hint">{reach(type)}</p>
      </section>
      <section>
        <h3>Neighbours</h3>
        <Neighbours
          format={format}
          value={parseNumber(state.value) || FLOAT.decode(input)}
          held={type.decode(pattern)}
        />
      </section>
      <Styles {...props} />
      <section>
        <h3>
          In a 32-bit register
          {type.bits < 32 && (
            <span className="field">
              <span>Followed by</span>
              <TextField label="Followed by" value={state.others} onChange={(text) => settings.set({ others: text })} />
            </span>
          )}
        </h3>
        {others.problem && type.bits < 32 && <Problem text={others.problem} />}
        <Register type={type} patterns={[pattern, ...patterns]} />
      </section>
    </>
  );
}
