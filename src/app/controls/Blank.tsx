import type { ReactElement, ReactNode } from 'react';
import { Icon } from './Icon.tsx';

interface BlankProps {
  readonly title: string;
  /** A warning is also announced. */
  readonly icon?: 'info' | 'warning';
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

/** Stands in the place of a picture, and says why there is none. */
export function Blank({ title, icon, action, children }: BlankProps): ReactElement {
  return (
    <div className="blank" role={icon === 'warning' ? 'alert' : undefined}>
      {icon && <Icon name={icon} />}
      <h3>{title}</h3>
      <p>{children}</p>
      {action}
    </div>
  );
}
