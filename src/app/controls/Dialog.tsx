import { type ReactElement, type ReactNode, type RefObject, useEffect } from 'react';
import { IconButton } from './Icon.tsx';
import './dialog.css';

interface DialogProps {
  readonly title: string;
  readonly className: string;
  readonly ref: RefObject<HTMLDialogElement | null>;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** Modal from the moment that it is mounted. The focus starts in its first field. */
export function Dialog({ title, className, ref, onClose, children }: DialogProps): ReactElement {
  useEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>('input:not([hidden])')?.focus();
  }, [ref]);
  return (
    <dialog className={`dialog ${className}`} ref={ref} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => ref.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}
