import { type ReactElement, useState } from 'react';
import { Menu, MenuItem } from '../controls/Menu.tsx';
import { exportables } from '../state/exportables.ts';
import { isOnWorkbench, messageOf, notify, useStore } from '../state/store.ts';
import { codeLanguages, copyAsCode } from './copying.ts';
import type { Format } from './saving.ts';
import { shareEmbedded } from './sharing.ts';

const formats: readonly (readonly [Format, label: string, detail: string])[] = [
  ['svg', 'SVG', 'For pages and slides'],
  ['png', 'PNG', 'At twice the size'],
  ['tex', 'TikZ', 'A LaTeX document'],
  ['csv', 'CSV', 'The numbers'],
];

function Choices(): ReactElement {
  const [subjects] = useState(exportables);
  const [chosen, choose] = useState(0);
  const canEmbed = useStore(isOnWorkbench);
  const panes = useStore((state) => state.panes);
  const preferences = useStore((state) => state.preferences);
  const { printPalette = false } = preferences;
  if (subjects.length === 0) return <MenuItem label="There is no picture in view" onClick={() => undefined} />;
  const { title } = subjects[chosen];
  const pane = canEmbed ? panes.find(({ picture }) => picture?.title === title) : undefined;
  const save = (format: Format): void =>
    void import('./saving.ts')
      .then(({ saveAs }) => saveAs(format, subjects[chosen], printPalette))
      .catch((error) => notify({ tone: 'error', text: `Cannot export the picture: ${messageOf(error)}` }));
  return (
    <>
      {formats.map(([format, label, detail]) => (
        <MenuItem key={format} label={label} detail={detail} onClick={() => save(format)} />
      ))}
      {pane &&
        (['cpp', 'python'] as const).map((language) => (
          <MenuItem
            key={language}
            label={`Copy as ${codeLanguages[language]}`}
            detail="Code that makes it"
            onClick={() => void copyAsCode(pane, language)}
          />
        ))}
      {canEmbed && (
        <MenuItem label="Embed link" detail="The live picture alone" onClick={() => void shareEmbedded(false)} />
      )}
      {canEmbed && <MenuItem label="Embed code" detail="An iframe of it" onClick={() => void shareEmbedded(true)} />}
      <div role="group" aria-label="Options" onClick={(event) => event.stopPropagation()}>
        {subjects.length > 1 && <p>Picture</p>}
        {subjects.length > 1 &&
          subjects.map(({ title }, i) => (
            <MenuItem key={i} label={title.slice(0, 40)} checked={i === chosen} onClick={() => choose(i)} />
          ))}
        <p>Palette</p>
        {[false, true].map((forPrint) => (
          <MenuItem
            key={String(forPrint)}
            label={forPrint ? 'Greys, for print' : 'Colour'}
            checked={forPrint === printPalette}
            onClick={() => useStore.setState({ preferences: { ...preferences, printPalette: forPrint } })}
          />
        ))}
      </div>
    </>
  );
}

export function ExportMenu(): ReactElement {
  return (
    <Menu label="Export">
      <Choices />
    </Menu>
  );
}
