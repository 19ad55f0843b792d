import { type ReactElement, useState } from 'react';
import { NUMBER_FORMS, parseFloatBits } from '../../numerics/number-text.ts';
import { TextField } from '../controls/fields.tsx';
import { Detail } from './Detail.tsx';
import { Formats } from './Formats.tsx';
import { Problem } from './Problem.tsx';
import { FORMATS, type Settings, settings } from './settings.ts';

const SAMPLES = ['0.1', '1/3', '2049', '65520', '1e-7', '-0', 'inf', 'nan'];

export function OneValue({ state }: { readonly state: Settings }): ReactElement {
  const parsed = parseFloatBits(state.value);
  // A half-typed number leaves the last whole one on the screen.
  const [input, setInput] = useState(parsed ?? 0);
  if (parsed !== undefined && parsed !== input) setInput(parsed);
  const format = FORMATS.find(({ cpp }) => cpp === state.format) ?? FORMATS[0];
  const setValue = (value: string): void => settings.set({ value, flipped: null });
  return (
    <div className="number-columns">
      <section aria-label="Formats">
        <div className="number-input">
          <span className="field">
            <span>Value</span>
            <TextField label="Value" value={state.value} placeholder="1.5, 1/3 or 0x3f800000" onChange={setValue} />
          </span>
          {parsed === undefined ? (
            <Problem text={`Type ${NUMBER_FORMS}.`} />
          ) : (
            <p>
              <span className="hint">Try</span>
              {SAMPLES.map((text) => (
                <button key={text} type="button" className="quiet" onClick={() => setValue(text)}>
                  {text}
                </button>
              ))}
            </p>
          )}
        </div>
        <div className="scroll">
          <Formats state={state} input={input} />
          <p className="hint">
            The value becomes a float first. Each row is that float under NumericConverter’s default, round_to_nearest,
            and its error is against the value as typed.
          </p>
        </div>
      </section>
      <section aria-label="Chosen format">
        <div className="number-input">
          <h2>
            <code>{format.cpp}</code>
          </h2>
          <span className="hint">
            {[format.dsl, ...format.frameworks.torch.slice(0, 1).map((name) => `torch.${name}`)]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </div>
        <div className="scroll number-detail">
          <Detail format={format} state={state} input={input} />
        </div>
      </section>
    </div>
  );
}
