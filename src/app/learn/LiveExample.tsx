import { type ReactElement, useMemo, useState } from 'react';
import { Picker } from '../controls/fields.tsx';
import { openWorkspace } from '../state/documents.ts';
import { stepsTab } from '../state/showing.ts';
import { newWorkspace } from '../state/workspace.ts';
import { CodeBox } from './CodeBox.tsx';
import type { Example } from './lesson.ts';
import { useSettled, usePreview } from './preview-runner.ts';
import { Problems, PreviewView } from './PreviewView.tsx';

interface LiveExampleProps {
  readonly example: Example;
  readonly text: string;
  /** With no text, the example's own. */
  readonly onChange: (text?: string) => void;
}

export function LiveExample({ example, text, onChange }: LiveExampleProps): ReactElement {
  const [choice, setChoice] = useState<{ name?: string; tab?: string }>({ tab: example.tab });
  const { view } = example;
  const wanted = useMemo(
    () => ({ view, show: choice.name === undefined ? example.show : [choice.name], tab: choice.tab }),
    [view, example.show, choice],
  );
  const { value: preview, failure, pending } = usePreview(useSettled(text), wanted);
  const names = [...new Set(preview?.report.bindings.filter(({ drawable }) => drawable).map(({ name }) => name))];
  const shown = preview?.values.at(0)?.name;
  const open = (): void => {
    const tab = view === 'steps' || view === 'operation' ? stepsTab : choice.tab;
    const onValue =
      view === 'banks' || view === 'map' || shown === undefined ? undefined : { value: { name: shown }, tab };
    openWorkspace({ ...newWorkspace('From a lesson', text), shown: onValue }, 'the example');
  };
  return (
    <figure className="card" aria-label="Live example" aria-busy={pending}>
      <CodeBox label="Code of the example" text={text} onChange={onChange} />
      <div className="card-bar">
        {view !== 'banks' && view !== 'compare' && view !== 'map' && names.length > 1 && (
          <Picker
            label="Show"
            value={shown}
            choices={[...(names.includes(shown ?? '') ? [] : [shown]), ...names].map((name) => [name, name ?? '…'])}
            onChange={(name) => setChoice({ name })}
          />
        )}
        <span className="spacer" />
        {text !== example.code && (
          <button type="button" className="quiet" onClick={() => onChange()}>
            Reset
          </button>
        )}
        <button type="button" className="quiet" onClick={open}>
          Open in the workbench
        </button>
      </div>
      {failure !== undefined && (
        <p className="lesson-problem" role="alert">
          {failure}
        </p>
      )}
      {preview && <Problems preview={preview} view={view} />}
      {preview && (
        <PreviewView
          preview={preview}
          view={view}
          onTab={example.tab === undefined ? undefined : (tab) => setChoice({ ...choice, tab })}
        />
      )}
    </figure>
  );
}
