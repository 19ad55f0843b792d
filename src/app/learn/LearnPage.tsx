import { type ReactElement, useLayoutEffect, useMemo, useRef } from 'react';
import { Icon } from '../controls/Icon.tsx';
import { messageOf, notify } from '../state/store.ts';
import { CompareTool } from './CompareTool.tsx';
import { course } from './course.ts';
import { InferTool } from './InferTool.tsx';
import './learn.css';
import { type Lesson, exercisesOf, readLesson } from './lesson.ts';
import { LessonView } from './LessonView.tsx';
import { useProgress } from './progress.ts';
import { learnState } from './state.ts';

const tools = [
  { id: 'infer', title: 'Infer a layout', Tool: InferTool },
  { id: 'compare', title: 'Compare two layouts', Tool: CompareTool },
];

const longestLesson = 200_000;

/** Its progress is kept under its title. */
function readOwn(markdown: string): Lesson {
  if (markdown.length > longestLesson)
    throw new Error(`it is longer than ${longestLesson.toLocaleString('en')} characters, which is the limit`);
  const lesson = readLesson('', markdown);
  return { ...lesson, id: `own ${lesson.title}` };
}

async function openLesson(file: File): Promise<void> {
  try {
    const own = await file.slice(0, longestLesson * 4).text();
    learnState.set({ own, topic: readOwn(own).id });
  } catch (error) {
    notify({ tone: 'error', text: `Cannot open ${file.name}: ${messageOf(error)}.` });
  }
}

function lessonsWith(own: string): readonly Lesson[] {
  try {
    return own === '' ? course : [...course, readOwn(own)];
  } catch {
    return course;
  }
}

function Progress({ lesson }: { readonly lesson: Lesson }): ReactElement | null {
  const { solved } = useProgress();
  const exercises = exercisesOf(lesson);
  const done = exercises.filter(({ id }) => `${lesson.id}/${id}` in solved).length;
  if (done === 0) return null;
  return done < exercises.length ? (
    <small>
      {done} of {exercises.length}
    </small>
  ) : (
    <small className="solved" role="img" aria-label="finished">
      <Icon name="check" />
    </small>
  );
}

export function LearnPage(): ReactElement {
  const { topic, own } = learnState.use();
  const lessons = useMemo(() => lessonsWith(own), [own]);
  const tool = tools.find(({ id }) => id === topic);
  const index = Math.max(
    0,
    lessons.findIndex(({ id }) => id === topic),
  );
  const [current, next] = [tool ?? lessons[index], lessons.at(index + 1)];
  const [scroller, chooser] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => void scroller.current?.scrollTo(0, 0), [scroller, current.id]);
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(
    () =>
      void list.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
    [current.id],
  );
  const link = (id: string, content: ReactElement): ReactElement => (
    <li key={id}>
      <button type="button" aria-current={id === current.id} onClick={() => learnState.set({ topic: id })}>
        {content}
      </button>
    </li>
  );
  return (
    <main className="learn">
      <nav aria-label="Lessons and tools" ref={list}>
        <h2>Lessons</h2>
        <ol>
          {lessons.map((lesson, i) =>
            link(
              lesson.id,
              <>
                <i>{i + 1}</i>
                <span>{lesson.title}</span>
                <Progress lesson={lesson} />
              </>,
            ),
          )}
        </ol>
        <h2>Tools</h2>
        <ul>
          {tools.map(({ id, title }) => link(id, <span>{title}</span>))}
          <li>
            <button type="button" onClick={() => chooser.current?.click()}>
              Open a lesson file…
            </button>
          </li>
        </ul>
        <input
          ref={chooser}
          type="file"
          accept=".md,text/markdown"
          hidden
          onChange={({ target }) => {
            if (target.files?.[0]) void openLesson(target.files[0]);
            target.value = '';
          }}
        />
      </nav>
      <div className="lesson-scroller in-flow" ref={scroller}>
        <article className="lesson" key={current.id} aria-label={current.title}>
          {tool ? <tool.Tool /> : <LessonView lesson={lessons[index]} />}
          {!tool && next && (
            <button type="button" className="next-lesson" onClick={() => learnState.set({ topic: next.id })}>
              Next: {next.title} <Icon name="right" />
            </button>
          )}
        </article>
      </div>
    </main>
  );
}
