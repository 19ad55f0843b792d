import { type ReactElement, useRef, useState } from 'react';
import { CompanionButton } from '../companion/CompanionButton.tsx';
import { Icon } from '../controls/Icon.tsx';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { choose, withOpening } from '../documents/file-chooser.ts';
import { openWorkspace } from '../state/documents.ts';
import { exampleWorkspace, gallery } from '../state/gallery.ts';
import { useStore } from '../state/store.ts';
import { WorkspacesDialog } from '../documents/WorkspacesDialog.tsx';
import { ExportMenu } from './ExportMenu.tsx';
import { share } from './sharing.ts';

// The top bar's right side.

function ExamplesMenu(): ReactElement {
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
      </Menu>
      <Menu label="Open">
        <MenuItem label="A folder…" detail="A project, with its headers" onClick={() => choose('folder')} />
        <MenuItem label="Files…" detail="Or drop them on the page" onClick={() => chooser.current?.click()} />
      </Menu>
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

function WorkspacesButton(): ReactElement {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Workspaces
      </button>
      {open && <WorkspacesDialog onClose={() => setOpen(false)} />}
    </>
  );
}

const themes = [
  ['system', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

function ThemeMenu(): ReactElement {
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

function ShareButton(): ReactElement {
  return (
    <button type="button" onClick={() => void share()}>
      Share
    </button>
  );
}

export function Tools(): ReactElement {
  return (
    <>
      <CompanionButton />
      <ExamplesMenu />
      <WorkspacesButton />
      <ExportMenu />
      <ThemeMenu />
      <ShareButton />
    </>
  );
}
