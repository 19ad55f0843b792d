import { type ReactElement, useMemo } from 'react';
import { CuteError } from '../../algebra/error.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { type Side, describedOperand, describedSides, descriptorSheet } from '../../analysis/atoms/descriptor-sheet.ts';
import type { DescribedOperand } from '../../analysis/pictures/described-operand.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { descriptorText } from '../../atoms/descriptor.ts';
import type { MatrixDescriptor } from '../../tensor/iterator.ts';
import { Blank } from '../controls/Blank.tsx';
import { Picker } from '../controls/fields.tsx';
import { SheetView } from './SheetView.tsx';
import { settings } from './settings.ts';

/** Each field has 14 bits, and counts units of 16 bytes. */
const UNIT = 16;
const MOST_BYTES = (2 ** 14 - 1) * UNIT;

function Bytes({
  label,
  value,
  onChange,
}: {
  readonly label: string;
  readonly value: number;
  readonly onChange: (bytes: number) => void;
}): ReactElement {
  return (
    <label className="field">
      <span>{label}</span>
      <input
        key={value}
        type="number"
        min={0}
        max={MOST_BYTES}
        step={UNIT}
        defaultValue={value}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        onBlur={({ target }) => target.value !== '' && target.reportValidity() && onChange(target.valueAsNumber)}
      />
    </label>
  );
}

function Fields({ operand: { descriptor, address } }: { readonly operand: DescribedOperand }): ReactElement {
  const change = (fields: Partial<MatrixDescriptor>, start = address): void =>
    settings.set({ descriptor: descriptorText({ ...descriptor, ...fields }, start) });
  const swizzles = [undefined, ...[1, 2, 3].map((bits) => new Swizzle(bits, 4, 3)), new Swizzle(2, 5, 2)];
  const labels = [
    'None',
    '32 bytes',
    '64 bytes',
    '128 bytes',
    ...(descriptor.family === 'UMMA' ? ['128 bytes, in pairs'] : []),
  ];
  return (
    <>
      <Bytes label="Start" value={address} onChange={(start) => change({}, start)} />
      <Bytes
        label="Leading offset"
        value={UNIT * descriptor.leading}
        onChange={(bytes) => change({ leading: bytes / UNIT })}
      />
      <Bytes
        label="Stride offset"
        value={UNIT * descriptor.stride}
        onChange={(bytes) => change({ stride: bytes / UNIT })}
      />
      <Picker
        label="Swizzle"
        value={String(swizzles.findIndex((swizzle) => String(swizzle) === String(descriptor.swizzle)))}
        choices={labels.map((label, i) => [String(i), label] as const)}
        onChange={(i) => change({ swizzle: swizzles[Number(i)] })}
      />
    </>
  );
}

function decoded(op: MmaOperation, side: Side, text: string | undefined): DescribedOperand | string {
  try {
    return describedOperand(op, side, text);
  } catch (error) {
    if (error instanceof CuteError) return error.message;
    throw error;
  }
}

/** What the hardware reads through a descriptor that is given by its fields, or in hexadecimal. */
export function DescriptorView({ op }: { readonly op: MmaOperation }): ReactElement {
  const { descriptor: text, operand: wanted } = settings.use();
  const sides = describedSides(op);
  const side = sides.find((own) => own.toUpperCase() === wanted) ?? sides[0];
  const operand = useMemo(() => decoded(op, side, text), [op, side, text]);
  const sheet = useMemo(
    () => (typeof operand === 'string' ? undefined : descriptorSheet(op, side, operand)),
    [op, side, operand],
  );
  return (
    <SheetView
      sheet={sheet}
      blank={
        <Blank title="This is no descriptor" icon="warning">
          {typeof operand === 'string' && operand}
        </Blank>
      }
      above={
        <div className="atom-controls descriptor" role="group" aria-label="Descriptor">
          <Picker
            label="Operand"
            value={side}
            choices={sides.map((own) => [own, own.toUpperCase()] as const)}
            onChange={(own) => settings.set({ operand: own === 'a' ? 'A' : 'B' })}
          />
          <label className="field">
            <span>Value</span>
            <input
              type="text"
              size={19}
              maxLength={40}
              spellCheck={false}
              value={text ?? (typeof operand === 'string' ? '' : descriptorText(operand.descriptor, operand.address))}
              onChange={({ target }) => settings.set({ descriptor: target.value })}
            />
          </label>
          {typeof operand !== 'string' && <Fields operand={operand} />}
        </div>
      }
    />
  );
}
