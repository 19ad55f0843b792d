import { lexer } from 'marked';
import { type ReactElement, type SubmitEvent, useEffect, useRef, useState } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { messageOf } from '../state/store.ts';
import { PreviewView } from './PreviewView.tsx';
import { Prose } from './Prose.tsx';
import { type Judgement, judge, wantedFor } from './judge.ts';
import { type Exercise, HOLE } from './lesson.ts';
import { runPreview } from './preview-runner.ts';
import { keepProgress, useProgress } from './progress.ts';

/** Help comes in steps: a counterexample with each wrong try, then the hint, then the solution. */
export function ExerciseCard({ exercise, id }: { readonly exercise: Exercise; readonly id: string }): ReactElement {
  const { solved, typed } = useProgress();
  const [outcome, setOutcome] = useState<Judgement>();
  const [help, setHelp] = useState<'hint' | 'solution'>();
  const text = typed[id] ?? exercise.start;
  const [before, after] = exercise.code.split(HOLE);
  const hasPicture = outcome?.preview?.banks ?? outcome?.preview?.values.at(0)?.picture;
  const nextHelp = help === undefined && exercise.hint !== undefined ? 'hint' : 'solution';
  const verdict = useRef<HTMLParagraphElement>(null);
  useEffect(() => void (outcome && verdict.current?.scrollIntoView({ block: 'nearest' })), [outcome]);
  const check = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const next: Judgement = await judge(exercise, text, runPreview).catch((error) => ({
      text,
      fault: messageOf(error),
    }));
    setOutcome(next);
    if (next.needsHint) setHelp((shown) => shown ?? 'hint');
    if (next.fault === undefined) keepProgress('solved', id, text);
  };
  return (
    <section className="card exercise" aria-label={`Exercise ${exercise.id}`}>
      <header>
        <strong>Exercise</strong>
        {id in solved && (
          <span className="solved">
            <Icon name="check" /> Solved
          </span>
        )}
      </header>
      <div className="task">
        <Prose tokens={exercise.task} />
      </div>
      <form onSubmit={(event) => void check(event)}>
        <pre>
          {before}
          <input
            type="text"
            aria-label="Your answer"
            spellCheck={false}
            autoCapitalize="off"
            autoComplete="off"
            style={{ width: `${Math.max(12, text.length + 4)}ch` }}
            value={text}
            onChange={({ target }) => keepProgress('typed', id, target.value)}
          />
          {after}
        </pre>
        <div className="card-bar">
          <button type="submit" className="primary">
            Check
          </button>
          <p
            ref={verdict}
            role="status"
            aria-label="Verdict"
            className={outcome?.text !== text ? 'stale' : outcome.fault ? 'wrong' : 'right'}
          >
            {outcome &&
              (outcome.fault === undefined ? (
                <strong>Right.</strong>
              ) : (
                <>
                  <strong>Not yet.</strong> {outcome.fault}
                </>
              ))}
          </p>
          {help !== 'solution' && (
            <button type="button" className="quiet" onClick={() => setHelp(nextHelp)}>
              {nextHelp === 'hint' ? 'Hint' : 'Solution'}
            </button>
          )}
        </div>
      </form>
      <div className="help" aria-live="polite">
        {help && exercise.hint && <Prose tokens={lexer(exercise.hint)} />}
        {help === 'solution' && (
          <p>
            One solution is <code>{exercise.solution}</code>.
          </p>
        )}
      </div>
      {outcome?.preview && hasPicture && <PreviewView preview={outcome.preview} view={wantedFor(exercise).view} />}
    </section>
  );
}
