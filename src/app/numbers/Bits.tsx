import type { ReactElement } from 'react';
import { type BitField, fieldValue, fieldsOf } from '../../numerics/anatomy.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { moveFocus } from '../controls/focus.ts';

interface BitsProps {
  readonly type: ScalarType;
  readonly pattern: number;
  readonly label: string;
  readonly onFlip: (pattern: number) => void;
}

const bitsOf = ({ low, width }: BitField): number[] => Array.from({ length: width }, (_, i) => low + width - 1 - i);

/** A pattern, field by field. It is one tab stop, and the arrow keys move among its bits. */
export function Bits({ type, pattern, label, onFlip }: BitsProps): ReactElement {
  const fields = fieldsOf(type);
  const first = fields.find(({ name }) => name !== 'unused');
  return (
    <div
      className="number-bits"
      role="toolbar"
      aria-label={`Bits of ${label}`}
      onKeyDown={(event) => moveFocus(event, 'button', ['ArrowLeft', 'ArrowRight'])}
    >
      {fields.map((field) => (
        <span key={field.low} data-field={field.name} title={field.name}>
          {bitsOf(field).map((bit, i) => {
            const value = fieldValue(pattern, { ...field, low: bit, width: 1 });
            return field.name === 'unused' ? (
              <i key={bit} aria-hidden="true" />
            ) : (
              <button
                key={bit}
                type="button"
                aria-label={`Bit ${bit}, ${field.name}`}
                aria-pressed={value === 1}
                tabIndex={field === first && i === 0 ? 0 : -1}
                onClick={() => onFlip((pattern ^ (1 << bit)) >>> 0)}
              >
                {value}
              </button>
            );
          })}
        </span>
      ))}
    </div>
  );
}
