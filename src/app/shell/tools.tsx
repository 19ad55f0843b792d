import { type ReactElement, useRef } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { defaultSetup } from '../sandbox/setup.ts';
import { setupWorkspace } from '../sandbox/source.ts';
import { openWorkspace, withOpening } from '../state/documents.ts';
import { exampleWorkspace, gallery } from '../state/gallery.ts';
import { type Linked, shareLink } from '../state/link.ts';
import { messageOf, notify, type State, useStore } from '../state/store.ts';
import { newWorkspace } from '../state/workspace.ts';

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
        multiple
        hidden
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          withOpening(({ openFiles }) => openFiles(files));
          target.value = '';
        }}
      />
    </>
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

function linkedOf({ page = 'workbench', workspace, banks = defaultSetup, pageStates }: State): Linked {
  if (page === 'workbench') return workspace;
  if (page === 'banks') return { ...setupWorkspace(banks), banks };
  return { ...newWorkspace(page, ''), page: { id: page, state: pageStates?.[page] } };
}

async function share(): Promise<void> {
  try {
    const linked = linkedOf(useStore.getState());
    const link = await shareLink(location.href, linked);
    const holds = linked.banks || linked.page ? 'It holds this page’s settings.' : 'It holds the text and the view.';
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
