import * as v from 'valibot';
import { create } from 'zustand';
import { notify } from '../state/store.ts';

// The learner's own, which no link carries or replaces. All tabs share it. docs/learn.md has the format.

const key = 'cutescope.progress';
const texts = v.record(v.string(), v.string());
const schema = v.looseObject({ version: v.literal(1), solved: texts, typed: texts });

/** Keys are `lesson/exercise`, or `lesson/number of the example`. */
type Progress = v.InferOutput<typeof schema>;

function stored(): Progress | undefined {
  try {
    return v.parse(schema, JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

export const useProgress = create<Progress>()(() => stored() ?? { version: 1, solved: {}, typed: {} });

addEventListener('storage', (event) => event.key === key && useProgress.setState(stored() ?? {}));

/** With no text, the entry goes. */
export function keepProgress(field: 'solved' | 'typed', id: string, text: string | undefined): void {
  const others = Object.entries(useProgress.getState()[field]).filter(([other]) => other !== id);
  useProgress.setState({ [field]: Object.fromEntries(text === undefined ? others : [...others, [id, text]]) });
  try {
    localStorage.setItem(key, JSON.stringify(useProgress.getState()));
  } catch {
    notify({
      tone: 'error',
      text: 'The browser’s storage is blocked or full, so your progress lasts only until this page closes.',
    });
  }
}
