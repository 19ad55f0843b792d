import type { ReactElement } from 'react';
import { Icon } from '../controls/Icon.tsx';
import type { Tone } from '../../service/accesses.ts';

const icons = { conflict: 'error', wasteful: 'warning', unknown: 'unknown', clean: 'check' } as const;
const words: Record<Tone, string> = {
  conflict: 'Conflict',
  wasteful: 'Not coalesced',
  unknown: 'No verdict',
  clean: 'Ideal',
};

export function Verdict({ tone, text }: { readonly tone: Tone; readonly text: string }): ReactElement {
  return (
    <span className={`verdict verdict-${tone}`}>
      <span role="img" aria-label={words[tone]} title={words[tone]}>
        <Icon name={icons[tone]} />
      </span>
      <span>{text}</span>
    </span>
  );
}
