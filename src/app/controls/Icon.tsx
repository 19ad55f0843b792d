import type { ReactElement } from 'react';

const paths = {
  down: 'M4.5 6.5 8 10l3.5-3.5',
  up: 'M4.5 9.5 8 6l3.5 3.5',
  left: 'M9.5 4.5 6 8l3.5 3.5',
  right: 'M6.5 4.5 10 8l-3.5 3.5',
  play: 'M5.5 3.5v9l7-4.5z',
  pause: 'M5.5 4v8M10.5 4v8',
  check: 'M3.5 8.5l3 3 6-7',
  unknown: 'M5.8 6a2.2 2.2 0 1 1 3.3 1.9C8.4 8.4 8 8.8 8 9.8M8 12.2v.1',
  close: 'M4.5 4.5l7 7m0-7-7 7',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  expand: 'M3 6.5V3h3.5M9.5 3H13v3.5M13 9.5V13H9.5M6.5 13H3V9.5',
  shrink: 'M6.5 3v3.5H3M13 6.5H9.5V3M9.5 13V9.5H13M3 9.5h3.5V13',
  map: 'M2.5 2.5h4v3h-4zM9.5 2.5h4v3h-4zM5.5 10.5h5v3h-5zM4.5 5.5V8h7V5.5M8 8v2.5',
  pin: 'M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5V14',
  theme: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M10 3v10M11.8 4.2v7.6',
  error: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M6 6l4 4m0-4-4 4',
  warning: 'M8 2.5 14 13H2zM8 6.5v3M8 11.2v.1',
  info: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 7.5v3.3M8 5.3v.1',
};

type IconName = keyof typeof paths;

export function Icon({ name }: { readonly name: IconName }): ReactElement {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

interface IconButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly pressed?: boolean;
  readonly tabIndex?: number;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps): ReactElement {
  return (
    <button type="button" className="quiet square" aria-label={label} title={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
