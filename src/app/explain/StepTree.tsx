import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react';
import type { DerivationStep } from '../../analysis/explain/derivation/derivation.ts';
import { Icon } from '../controls/Icon.tsx';
import { scrollToShow } from '../controls/scrolling.ts';

/** Pixels kept in view below the chosen step, so that what follows it shows. */
const LOOK_AHEAD = 60;

/** A step is named by its indices from the top, joined by dots. */
export interface TreeState {
  readonly chosen: string;
  readonly open: ReadonlySet<string>;
}

interface Row {
  readonly key: string;
  readonly step: DerivationStep;
  readonly depth: number;
}

function rowsOf(steps: readonly DerivationStep[], open: ReadonlySet<string>, prefix = '', depth = 0): Row[] {
  return steps.flatMap((step, i) => {
    const key = prefix + i;
    return [{ key, step, depth }, ...(open.has(key) ? rowsOf(step.steps, open, `${key}.`, depth + 1) : [])];
  });
}

function StepText({ step, isOpen }: { readonly step: DerivationStep; readonly isOpen: boolean }): ReactElement {
  const { purpose, name, expression, result, refusal, line, steps } = step;
  const isCause = !isOpen || steps.every((inner) => inner.refusal === undefined);
  return (
    <div>
      {purpose && <span className="step-purpose">{purpose}</span>}
      {(expression || result) && (
        <code>
          {name && <strong>{name} = </strong>}
          {expression.replace(' * ', ' × ')}
          {result !== undefined && (
            <span className="step-result">
              {expression && ' = '}
              {result}
            </span>
          )}
        </code>
      )}
      {line !== undefined && <span className="step-line">line {line}</span>}
      {refusal !== undefined && isCause && (
        <p className="step-refusal">
          <strong>Refused:</strong> {refusal}
        </p>
      )}
    </div>
  );
}

interface StepTreeProps {
  readonly calls: readonly DerivationStep[];
  readonly state: TreeState;
  readonly onChange: (state: TreeState) => void;
}

export function StepTree({ calls, state: { chosen, open }, onChange }: StepTreeProps): ReactElement {
  const tree = useRef<HTMLUListElement>(null);
  const rows = rowsOf(calls, open);
  const choose = (key: string, isOpen = open.has(key)): void =>
    onChange({ chosen: key, open: new Set(isOpen ? [...open, key] : [...open].filter((other) => other !== key)) });

  useEffect(() => {
    const [list, row] = [tree.current, tree.current?.querySelector<HTMLElement>('[aria-selected="true"]')];
    if (!list || !row) return;
    if (list.contains(document.activeElement)) row.focus({ preventScroll: true });
    scrollToShow(list, row.offsetTop, row.offsetHeight + LOOK_AHEAD);
  }, [chosen]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = rows.findIndex(({ key }) => key === chosen);
    const target = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
    const isParent = rows[at].step.steps.length > 0;
    const showsChildren = isParent && open.has(chosen);
    if (target !== undefined) choose(rows[target]?.key ?? chosen);
    else if (event.key === 'ArrowRight' && showsChildren) choose(`${chosen}.0`);
    else if (event.key === 'ArrowRight') choose(chosen, isParent);
    else if (event.key === 'ArrowLeft' && showsChildren) choose(chosen, false);
    else if (event.key === 'ArrowLeft') choose(chosen.replace(/\.\d+$/, ''));
    else if (event.key === 'Enter' || event.key === ' ') choose(chosen, !open.has(chosen));
    else return;
    event.preventDefault();
  };

  return (
    <ul className="step-tree" role="tree" aria-label="Steps" ref={tree} onKeyDown={onKeyDown}>
      {rows.map(({ key, step, depth }) => (
        <li
          key={key}
          role="treeitem"
          aria-level={depth + 1}
          aria-selected={key === chosen}
          aria-expanded={step.steps.length > 0 ? open.has(key) : undefined}
          tabIndex={key === chosen ? 0 : -1}
          style={{ paddingLeft: 6 + depth * 16 }}
          onClick={() => choose(key, key !== chosen || !open.has(key))}
        >
          <span className="step-twist">{step.steps.length > 0 && <Icon name="right" />}</span>
          <StepText step={step} isOpen={open.has(key)} />
        </li>
      ))}
    </ul>
  );
}
