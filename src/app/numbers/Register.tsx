import type { ReactElement } from 'react';
import { hex, packed, slotBits } from '../../numerics/anatomy.ts';
import { numberText } from '../../numerics/number-text.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';

interface RegisterProps {
  readonly type: ScalarType;
  readonly patterns: readonly number[];
}

/** The first values of a list as one register holds them, with the highest bits on the left. */
export function Register({ type, patterns }: RegisterProps): ReactElement {
  const width = slotBits(type);
  const slots = Array.from({ length: 32 / width }, (_, i) => patterns[i] ?? 0);
  const isRoomy = width >= 4;
  return (
    <figure className="number-register" aria-label="Register">
      <ol>
        {slots.map((pattern, i) => (
          <li key={i} title={`Value ${i}: ${numberText(type.decode(pattern))}`}>
            <span className="hint">{isRoomy ? `${(i + 1) * width - 1}–${i * width}` : ' '}</span>
            <code>{pattern.toString(2).padStart(width, '0')}</code>
            <span>{width > 1 && numberText(type.decode(pattern))}</span>
          </li>
        ))}
      </ol>
      <figcaption>
        <code>{hex(packed(type, slots)[0], 32)}</code>
        <span className="hint">
          {slots.length > 1 && ` holds ${slots.length} values, the first in the lowest bits.`}
          {width !== type.bits && ' An MMA gives each 6-bit value a byte.'}
        </span>
      </figcaption>
    </figure>
  );
}
