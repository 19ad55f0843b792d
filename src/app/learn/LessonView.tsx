import type { ReactElement } from 'react';
import { ExerciseCard } from './ExerciseCard.tsx';
import type { Lesson } from './lesson.ts';
import { LiveExample } from './LiveExample.tsx';
import { Prose } from './Prose.tsx';
import { keepProgress, useProgress } from './progress.ts';

export function LessonView({ lesson: { id, title, parts } }: { readonly lesson: Lesson }): ReactElement {
  const { typed } = useProgress();
  const examples = parts.filter((part) => part.kind === 'live');
  return (
    <>
      <h2>{title}</h2>
      {parts.map((part, i) => {
        if (part.kind === 'text') return <Prose key={i} tokens={[part.token]} />;
        if (part.kind === 'exercise') return <ExerciseCard key={i} exercise={part} id={`${id}/${part.id}`} />;
        const key = `${id}/${examples.indexOf(part)}`;
        return (
          <LiveExample
            key={i}
            example={part}
            text={typed[key] ?? part.code}
            onChange={(text) => keepProgress('typed', key, text)}
          />
        );
      })}
    </>
  );
}
