import { type ReactElement, useEffect, useRef, useState } from 'react';
import { IconButton } from '../controls/Icon.tsx';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { tabLabel, Tabs } from '../controls/Tabs.tsx';
import { choose, withOpening } from '../documents/file-chooser.ts';
import { baseName, openFileOf, showFile } from '../state/files.ts';
import { updateWorkspace, useStore } from '../state/store.ts';

const mostUnfiltered = 8;

export function FilesMenu(): ReactElement {
  const { file: main, files = {} } = useStore((state) => state.workspace.options);
  const open = useStore((state) => openFileOf(state.workspace));
  const paths = main === undefined ? [] : [main, ...Object.keys(files).sort()];
  const [filter, setFilter] = useState('');
  const matches = paths.filter(
    (path) => paths.length <= mostUnfiltered || path.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <div className="files-menu">
      <Menu label="Files">
        <MenuItem label="Add files…" detail="For includes and imports" onClick={() => choose('files')} />
        <MenuItem label="Open a folder…" onClick={() => choose('folder')} />
        {Object.hasOwn(files, open) && (
          <MenuItem
            label={`Remove ${baseName(open)}`}
            onClick={() => withOpening(({ removeFile }) => removeFile(open))}
          />
        )}
        {paths.length > 0 && <p>{paths.length} files</p>}
        {paths.length > mostUnfiltered && (
          <input
            type="search"
            aria-label="Filter the files"
            placeholder="Filter"
            value={filter}
            onClick={(event) => event.stopPropagation()}
            onChange={({ target }) => setFilter(target.value)}
            onKeyDown={({ key }) => key === 'Enter' && matches.length > 0 && showFile(matches[0])}
          />
        )}
        {matches.map((path) => (
          <MenuItem key={path} label={path} detail={path === main ? 'main file' : ''} onClick={() => showFile(path)} />
        ))}
      </Menu>
    </div>
  );
}

export function FileTabs(): ReactElement | null {
  const { file: main, files } = useStore((state) => state.workspace.options);
  const opened = useStore((state) => state.workspace.tabs) ?? [];
  const open = useStore((state) => openFileOf(state.workspace));
  const diagnostics = useStore((state) => state.report?.diagnostics) ?? [];
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    bar.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [open]);
  if (main === undefined || !files) return null;
  const paths = [...new Set([main, ...opened.filter((path) => Object.hasOwn(files, path)), open])];
  const tabs = paths.map((path) => {
    const problems = diagnostics.filter(({ file, severity }) => file === path && severity !== 'info');
    const name = paths.some((other) => other !== path && baseName(other) === baseName(path)) ? path : baseName(path);
    const tone = problems.some(({ severity }) => severity === 'error') ? 'error' : 'warning';
    return { id: path, label: tabLabel(path === main ? `${name} (main)` : name, problems.length, '', tone) };
  });
  const close = (): void =>
    updateWorkspace({ open: paths[paths.indexOf(open) - 1], tabs: opened.filter((path) => path !== open) });
  return (
    <div className="bar file-tabs" ref={bar}>
      <Tabs label="Open files" tabs={tabs} selected={open} onSelect={showFile} />
      {open !== main && (
        <>
          <button
            type="button"
            className="quiet"
            title="Start the run from this file"
            onClick={() => withOpening(({ makeMain }) => makeMain(open))}
          >
            Make main
          </button>
          <IconButton icon="close" label={`Close the tab of ${baseName(open)}`} onClick={close} />
        </>
      )}
    </div>
  );
}
