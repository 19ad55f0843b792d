import { type ReactElement, useRef } from 'react';
import { bankFigure } from '../../views/bank-figure.ts';
import { figureToSvg, pictureToSvg } from '../../views/svg.ts';
import { figureToTikz, pictureToTikz } from '../../views/tikz.ts';
import { Icon } from '../controls/Icon.tsx';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { defaultSetup } from '../sandbox/setup.ts';
import { setupWorkspace } from '../sandbox/source.ts';
import { openFile, openWorkspace } from '../state/documents.ts';
import { exampleWorkspace, gallery } from '../state/gallery.ts';
import { shareLink } from '../state/link.ts';
import { messageOf, notify, type State, useStore } from '../state/store.ts';

// The top bar's right side.

export function ExamplesMenu(): ReactElement {
  const earlier = useStore((state) => state.earlier);
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu label="Examples">
        {gallery.map((example) => (
          <MenuItem
            key={example.file}
            label={example.title}
            detail={example.summary}
            onClick={() => openWorkspace(exampleWorkspace(example), example.file)}
          />
        ))}
        {earlier.length > 0 && <p>Your earlier texts</p>}
        {earlier.map((old, i) => (
          <MenuItem
            key={i}
            label={old.name}
            detail={old.text.trim().split('\n', 1)[0].slice(0, 34)}
            onClick={() => openWorkspace(old, old.name)}
          />
        ))}
      </Menu>
      <button type="button" className="quiet" onClick={() => chooser.current?.click()}>
        Open…
      </button>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void openFile(target.files[0]);
          target.value = '';
        }}
      />
    </>
  );
}

const formats = [
  {
    label: 'SVG',
    detail: 'For pages and slides',
    extension: 'svg',
    type: 'image/svg+xml',
    write: pictureToSvg,
    writeFigure: figureToSvg,
  },
  {
    label: 'TikZ',
    detail: 'A LaTeX document',
    extension: 'tex',
    type: 'application/x-tex',
    write: pictureToTikz,
    writeFigure: figureToTikz,
  },
];

type Format = (typeof formats)[number];

/** The picture on the screen, if there is one that can be saved. */
function exported({
  panes,
  current,
  accessPane,
  page,
}: State): { name: string; text(format: Format): string } | undefined {
  if (page === 'banks') return undefined;
  const { access, picture: banks } = accessPane ?? {};
  if (access && banks?.lanes.length)
    return {
      name: `banks_line_${access.line}`,
      text: (format) => format.writeFigure(bankFigure(access, banks), `Banks of line ${access.line}`),
    };
  const drawn = panes.filter((pane) => pane.picture?.grids.length);
  const { picture, binding, view } = drawn.find((pane) => pane.binding === current) ?? drawn[0] ?? {};
  const name = binding && /^\w+$/.test(binding.name) ? binding.name : 'picture';
  return picture && { name, text: (format) => format.write(picture, { colouring: view?.colouring }) };
}

function download(format: Format): void {
  const file = exported(useStore.getState());
  if (!file) return;
  const href = URL.createObjectURL(new Blob([file.text(format)], { type: format.type }));
  Object.assign(document.createElement('a'), { href, download: `${file.name}.${format.extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function ExportMenu(): ReactElement {
  const disabled = useStore((state) => !exported(state));
  return (
    <Menu label="Export" disabled={disabled}>
      {formats.map((format) => (
        <MenuItem key={format.label} label={format.label} detail={format.detail} onClick={() => download(format)} />
      ))}
    </Menu>
  );
}

const themes = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function ThemeMenu(): ReactElement {
  const preferences = useStore((state) => state.preferences);
  return (
    <Menu label="Theme" face={<Icon name="theme" />}>
      {themes.map(([theme, label]) => (
        <MenuItem
          key={theme}
          label={label}
          checked={preferences.theme === theme}
          onClick={() => useStore.setState({ preferences: { ...preferences, theme } })}
        />
      ))}
    </Menu>
  );
}

async function share(): Promise<void> {
  try {
    const { page, workspace, banks = defaultSetup } = useStore.getState();
    const link = await shareLink(location.href, page === 'banks' ? { ...setupWorkspace(banks), banks } : workspace);
    const holds = page === 'banks' ? 'It holds this page’s settings.' : 'It holds the text and the view.';
    notify({ tone: 'info', text: `Copy this link. ${holds}`, link });
    // The clipboard is missing on plain HTTP and may be refused anywhere; the link stays on the screen regardless.
    await navigator.clipboard?.writeText(link).then(
      () => notify({ tone: 'info', text: `Link copied. ${holds}`, link }),
      () => undefined,
    );
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) });
  }
}

export function ShareButton(): ReactElement {
  return (
    <button type="button" onClick={() => void share()}>
      Share
    </button>
  );
}
