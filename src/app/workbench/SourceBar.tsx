import type { ReactElement } from 'react';
import type { Dialect, Language } from '../../machine/report.ts';
import { Icon } from '../controls/Icon.tsx';
import { Picker } from '../controls/fields.tsx';
import { setOptions } from '../state/documents.ts';
import { updateWorkspace, useStore } from '../state/store.ts';
import { useIsWaiting } from '../state/waiting.ts';
import { FilesMenu } from './FileTabs.tsx';

const languages: Record<Language, string> = { cpp: 'C++', python: 'Python', notation: 'Notation' };
const dialects: Record<Dialect, string> = { dsl: 'static', cpp: 'run-time' };

/** The first choice leaves it to detection, and says what that found. */
function choices<T extends string>(names: Record<T, string>, set?: T, found?: T): [T | undefined, string][] {
  const automatic = found && !set ? `${names[found]} (detected)` : 'Detect';
  return [[undefined, automatic], ...(Object.entries(names) as [T, string][])];
}

export function SourceBar(): ReactElement {
  const name = useStore((state) => state.workspace.name);
  const options = useStore((state) => state.workspace.options);
  const language = useStore((state) => state.report?.language);
  const dialect = useStore((state) => state.report?.dialect);
  const isWaiting = useIsWaiting();
  const execution = useStore((state) => state.workspace.execution);
  const launches = useStore((state) => state.report?.launches.length ?? 0);
  return (
    <div className="bar">
      <h2 className="file-name">{name}</h2>
      {language !== 'notation' && <FilesMenu />}
      <span className="spacer">{isWaiting && <span className="running">Running…</span>}</span>
      {language === 'notation' && (
        <Picker
          label="Bare integers"
          value={options.dialect}
          choices={choices(dialects, options.dialect, dialect)}
          onChange={(next) => setOptions({ dialect: next })}
        />
      )}
      <Picker
        label="Language"
        value={options.language}
        choices={choices(languages, options.language, language)}
        onChange={(next) => setOptions({ language: next })}
      />
      {(launches > 0 || execution?.open) && (
        <button
          type="button"
          title={execution?.open ? 'Back to the layouts' : 'Run every block with real values, and check the result'}
          onClick={() => updateWorkspace({ execution: { ...execution, open: !execution?.open } })}
        >
          <Icon name={execution?.open ? 'left' : 'play'} />
          {execution?.open ? 'Layouts' : 'Execute'}
        </button>
      )}
    </div>
  );
}
