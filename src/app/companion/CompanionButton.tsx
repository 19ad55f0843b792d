import { type ReactElement, Suspense, lazy, useState } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { useConnection } from './connection.ts';

const CompanionDialog = lazy(async () => ({ default: (await import('./CompanionDialog.tsx')).CompanionDialog }));

export function CompanionButton({ label }: { readonly label?: string }): ReactElement {
  const { state, status } = useConnection();
  const [open, setOpen] = useState(false);
  const found = status?.gpu?.name.replace(/^NVIDIA (GeForce )?| \d+GB.*/g, '') ?? 'no GPU';
  const lost = ['Companion', 'lost'];
  const [prefix, text] = { absent: ['', 'No companion'], away: lost, refused: lost, connected: ['Companion:', found] }[
    state
  ];
  return (
    <>
      <button
        type="button"
        className={label ? 'link' : 'quiet'}
        aria-haspopup="dialog"
        aria-label={label ?? `${prefix} ${text}`.trim()}
        onClick={() => setOpen(true)}
      >
        {!label && state !== 'absent' && <Icon name={state === 'connected' ? 'check' : 'warning'} />}
        {!label && prefix && <span className="for-wide">{prefix}</span>}
        {label ?? text}
      </button>
      <Suspense>{open && <CompanionDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
