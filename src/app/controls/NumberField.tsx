import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';

interface NumberFieldProps {
  readonly label: string;
  /** Shown before the field, if it is not the label. */
  readonly caption?: string;
  readonly value: number;
  readonly least?: number;
  readonly most: number;
  readonly fractional?: boolean;
  readonly onChange: (value: number) => void;
}

/** A number counts once it is complete: on Enter, on a step, or when the focus leaves. One out of range changes nothing. */
export function NumberField(props: NumberFieldProps): ReactElement {
  const { label, caption = label, value, least = 1, most, fractional, onChange } = props;
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState<string>();
  const commit = useEffectEvent(({ validity, value: text }: HTMLInputElement) => {
    setDraft(undefined);
    setRefused(validity.valid ? undefined : text);
    if (validity.valid && text !== '') onChange(Number(text));
  });
  useEffect(() => {
    const element = input.current;
    const listening = new AbortController();
    // React's onChange is the DOM's `input`, which comes with every digit.
    element?.addEventListener('change', () => commit(element), listening);
    return () => listening.abort();
  }, []);
  return (
    <label className="field">
      {caption && <span>{caption}</span>}
      <input
        ref={input}
        type="number"
        aria-label={label}
        aria-invalid={refused !== undefined}
        min={least}
        max={most}
        step={fractional ? 'any' : 1}
        style={{ width: `calc(${Math.min(5, Math.max(String(most).length, draft?.length ?? 0))}ch + 28px)` }}
        value={draft ?? value}
        onInput={({ currentTarget }) => (setRefused(undefined), setDraft(currentTarget.value))}
        onBlur={() => setDraft(undefined)}
        onChange={() => undefined}
      />
      {refused !== undefined && (
        <span role="alert">{`Kept ${value}: ${refused || 'that'} is not ${fractional ? '' : 'a whole number '}from ${least} to ${most}`}</span>
      )}
    </label>
  );
}
