import { type ReactElement, useState } from 'react';
import { IconButton } from './Icon.tsx';

interface PickerProps<T> {
  readonly label: string;
  readonly value: T;
  readonly choices: readonly (readonly [value: T, text: string])[];
  readonly onChange: (value: T) => void;
}

export function Picker<T>({ label, value, choices, onChange }: PickerProps<T>): ReactElement {
  const index = Math.max(
    0,
    choices.findIndex(([choice]) => choice === value),
  );
  return (
    <label className="field">
      <span>{label}</span>
      <select aria-label={label} value={index} onChange={(event) => onChange(choices[event.target.selectedIndex][0])}>
        {choices.map(([, text], i) => (
          <option key={i} value={i}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface StepperProps {
  readonly label: string;
  readonly value: number;
  readonly labels: readonly string[];
  readonly onChange: (value: number) => void;
}

/** A picker of one of `labels`, with buttons for the one before and the one after. They go round at the ends. */
export function Stepper({ label, value, labels, onChange }: StepperProps): ReactElement {
  const move = (by: number): void => onChange((value + by + labels.length) % labels.length);
  return (
    <span className="stepper">
      <Picker label={label} value={value} choices={labels.map((text, i) => [i, text])} onChange={onChange} />
      <IconButton icon="left" label={`Previous ${label.toLowerCase()}`} onClick={() => move(-1)} />
      <IconButton icon="right" label={`Next ${label.toLowerCase()}`} onClick={() => move(1)} />
    </span>
  );
}

interface IndexFieldProps {
  readonly label: string;
  readonly value: number;
  /** One past the largest value. */
  readonly size: number;
  readonly step?: number;
  readonly onChange: (value: number) => void;
}

/** What is typed stays as typed until the focus leaves, so that a number can be cleared and begun again. */
export function IndexField({ label, value, size, step = 1, onChange }: IndexFieldProps): ReactElement {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      type="number"
      aria-label={label}
      min={0}
      max={size - 1}
      step={step}
      style={{ width: `calc(${Math.min(7, String(size - 1).length)}ch + 30px)` }}
      value={draft ?? value}
      onBlur={() => setDraft(undefined)}
      onChange={({ target }) => {
        setDraft(target.value);
        if (Number.isInteger(target.valueAsNumber)) onChange(Math.max(0, Math.min(size - 1, target.valueAsNumber)));
      }}
    />
  );
}

interface TextFieldProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly onChange: (value: string) => void;
}

export function TextField({ label, value, placeholder, onChange }: TextFieldProps): ReactElement {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      type="text"
      aria-label={label}
      spellCheck={false}
      autoComplete="off"
      placeholder={placeholder}
      value={draft ?? value}
      onBlur={() => setDraft(undefined)}
      onChange={({ target }) => {
        setDraft(target.value);
        onChange(target.value);
      }}
    />
  );
}
