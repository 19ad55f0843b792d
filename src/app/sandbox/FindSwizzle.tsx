import { type ReactElement, useState } from 'react';
import { messageOf } from '../state/store.ts';
import { fixesOf } from '../state/trial.ts';
import type { Setup } from './setup.ts';
import { objection, sourceOf } from './source.ts';
import { adviceFrom, unswizzled } from './advice.ts';

interface FindSwizzleProps {
  readonly setup: Setup;
  readonly onChange: (change: Partial<Setup>) => void;
}

const options = {};

export function FindSwizzle({ setup, onChange }: FindSwizzleProps): ReactElement {
  const [said, setSaid] = useState<{ readonly about: string; readonly text: string }>();
  const [isBusy, setBusy] = useState(false);
  const plain = unswizzled(setup);
  async function find(): Promise<void> {
    setBusy(true);
    try {
      const groups = await fixesOf(sourceOf(plain), options);
      if (!groups) return;
      const { change, text } = adviceFrom(groups, setup);
      onChange(change);
      setSaid({ about: JSON.stringify({ ...setup, ...change }), text });
    } catch (error) {
      setSaid({ about: JSON.stringify(setup), text: messageOf(error) });
    } finally {
      setBusy(false);
    }
  }
  return (
    <div className="find-swizzle">
      <button type="button" disabled={isBusy || objection(plain) !== undefined} onClick={() => void find()}>
        Find a swizzle
      </button>
      <span className="hint" aria-live="polite">
        {said?.about === JSON.stringify(setup) && said.text}
      </span>
    </div>
  );
}
