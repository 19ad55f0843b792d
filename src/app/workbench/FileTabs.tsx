import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { IconButton } from '../controls/Icon.tsx';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { tabLabel, Tabs } from '../controls/Tabs.tsx';
import { DiskFolder, KeptCutlassItem } from '../disk/MenuItems.tsx';
import { openOnDisk } from '../disk/session.ts';
import { useDisk } from '../disk/state.ts';
import { choose, withOpening } from '../documents/file-chooser.ts';
import { baseName, isHeader, isOther, openFileOf, showFile } from '../state/files.ts';
import { updateWorkspace, useStore } from '../state/store.ts';

const mostUnfiltered = 8;

export function FilesMenu(): ReactElement {
  const { file: main, files = {} } = useStore((state) => state.workspace.options);
  const open = useStore((state) => openFileOf(state.workspace));
  const isOnDisk = useDisk((state) => state.following !== undefined);
  const onDisk = useDisk((state) => state.files);
  const own = main === undefined ? [] : [main, ...Object.keys(files).sort()];
  const paths = [...new Set([...own, ...((isOnDisk && onDisk) || [])])];
  const pick = (path: string): void => (own.includes(path) ? showFile(path) : void openOnDisk(path));
  const detailOf = (path: string): string =>
    path === main ? 'main file' : isOnDisk && own.includes(path) ? 'included' : '';
  const [filter, setFilter] = useState('');
  const matches = paths.filter(
    (path) => paths.length <= mostUnfiltered || path.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <div className="files-menu">
      <Menu label="Files">
        {isOnDisk ? (
          <DiskFolder />
        ) : (
          <MenuItem label="Add files…" detail="For includes and imports" onClick={() => choose('files')} />
        )}
        <MenuItem label="Open a folder…" onClick={() => choose('folder')} />
        <KeptCutlassItem />
        {!isOnDisk && Object.hasOwn(files, open) && (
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
            onKeyDown={({ key }) => key === 'Enter' && matches.length > 0 && pick(matches[0])}
          />
        )}
        {matches.map((path) => (
          <MenuItem key={path} label={path} detail={detailOf(path)} onClick={() => pick(path)} />
        ))}
      </Menu>
    </div>
  );
}

export function FileTabs(): ReactElement | null {
  const workspace = useStore(useShallow(({ workspace: { name, options } }) => ({ name, options, text: '' })));
  const { file: main = '' } = workspace.options;
  const opened = useStore((state) => state.workspace.tabs) ?? [];
  const open = useStore((state) => openFileOf(state.workspace));
  const isOnDisk = useDisk((state) => state.following !== undefined);
  const diagnostics = useStore((state) => state.report?.diagnostics) ?? [];
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    bar.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [open]);
  const paths = [...new Set([main, ...opened.filter((path) => isOther(workspace, path)), open])];
  if (paths.length === 1 && Object.keys(workspace.options.files ?? {}).length === 0) return null;
  const tabs = paths.map((path) => {
    const problems = diagnostics.filter(({ file, severity }) => file === path && severity !== 'info');
    const name = paths.some((other) => other !== path && baseName(other) === baseName(path))
      ? path
      : baseName(path || workspace.name);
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
          {!isHeader(workspace, open) && (
            <button
              type="button"
              className="quiet"
              title="Start the run from this file"
              onClick={() => (isOnDisk ? void openOnDisk(open) : withOpening(({ makeMain }) => makeMain(open)))}
            >
              Make main
            </button>
          )}
          <IconButton icon="close" label={`Close the tab of ${baseName(open)}`} onClick={close} />
        </>
      )}
    </div>
  );
}
