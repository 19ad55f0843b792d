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

/** Modal from the moment that it is mounted. */
export function Dialog({ title, className, ref, onClose, children }: DialogProps): ReactElement {
  useEffect(() => ref.current?.showModal(), [ref]);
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
