import { useEffect, useState } from 'react';
import { messageOf } from './store.ts';

export interface Answer<T> {
  /** While a newer question is pending, the answer to the last one, so that nothing flickers. */
  readonly value?: T;
  readonly failure?: string;
  readonly pending: boolean;
}

type Question<T> = () => Promise<T | null>;

/** Asks the engine again whenever `question` is a new function. A run that was replaced gives null, which is no answer. */
export function useAnswer<T>(question: Question<T> | undefined): Answer<T> {
  const [last, setLast] = useState<{ question?: Question<T>; value?: T; failure?: string }>({});
  useEffect(() => {
    let wanted = true;
    question?.().then(
      (value) => wanted && value !== null && setLast({ question, value }),
      (error) => wanted && setLast({ question, failure: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [question]);
  return question
    ? { value: last.value, failure: last.failure, pending: last.question !== question }
    : { pending: false };
}
