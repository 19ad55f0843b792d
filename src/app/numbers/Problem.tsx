import type { ReactElement } from 'react';
import { Icon } from '../controls/Icon.tsx';

export function Problem({ text }: { readonly text: string }): ReactElement {
  return (
    <p className="number-problem" role="alert">
      <Icon name="warning" />
      {text}
    </p>
  );
}
