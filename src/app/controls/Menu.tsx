import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { moveFocus } from './focus.ts';
import { Icon } from './Icon.tsx';

interface MenuProps {
  readonly label: string;
  /** Shown in place of the label. */
  readonly face?: ReactNode;
  readonly disabled?: boolean;
  readonly children: ReactNode;
}

const items = '[role^="menuitem"], input';

export function Menu({ label, face, disabled, children }: MenuProps): ReactElement {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!open) return undefined;
    (root.current?.querySelector('input') ?? root.current?.querySelector<HTMLElement>(items))?.focus();
    const dismiss = ({ target }: Event): void =>
      setOpen(target instanceof Node && root.current?.contains(target) === true);
    document.addEventListener('pointerdown', dismiss, true);
    return () => document.removeEventListener('pointerdown', dismiss, true);
  }, [open]);
  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <div className="menu" ref={root}>
      <button
        type="button"
        className="quiet"
        ref={button}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        disabled={disabled}
        onClick={() => setOpen(!open)}
      >
        {face ?? label}
        <Icon name="down" />
      </button>
      {open && (
        <div
          role="menu"
          aria-label={label}
          onClick={close}
          onKeyDown={(event) => {
            if (event.key === 'Escape' || event.key === 'Tab') close();
            else if (event.key === 'Enter' && event.target instanceof HTMLInputElement) setOpen(false);
            else moveFocus(event, items, ['ArrowUp', 'ArrowDown']);
          }}
        >
          {children}
        </div>
      )}
    </div>
  );
}

interface MenuItemProps {
  readonly label: string;
  readonly detail?: string;
  readonly checked?: boolean;
  readonly onClick: () => void;
}

export function MenuItem({ label, detail, checked, onClick }: MenuItemProps): ReactElement {
  return (
    <button
      type="button"
      role={checked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={checked}
      tabIndex={-1}
      onClick={onClick}
    >
      <span>{label}</span>
      <small>{checked ? '✓' : detail}</small>
    </button>
  );
}
