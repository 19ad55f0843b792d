import { type Lesson, readLesson } from './lesson.ts';

const files = import.meta.glob<string>('../../../lessons/*.md', { query: '?raw', import: 'default', eager: true });

/** In the order of their files. The number in front is no part of a lesson's id, so lessons can be renumbered. */
export const course: readonly Lesson[] = Object.keys(files)
  .sort()
  .map((path) => readLesson(path.replace(/^.*\/[\d-]*|\.md$/g, ''), files[path]));
