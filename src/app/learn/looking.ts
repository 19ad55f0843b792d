import { useEffect, useMemo, useState } from 'react';
import { createClient } from '../../workers/client.ts';
import { connectToWorker } from '../../workers/connection.ts';
import { type Answer, useAnswer } from '../state/answer.ts';
import { type Sight, type Wanted, sightOf } from './sight.ts';

// The examples of a page share one worker. It holds one run at a time, so they take turns.

const client = createClient(connectToWorker);
let turn: Promise<unknown> = Promise.resolve();
let looks = 0;

/** One selection is shared by all pictures, so those of different runs must not name their elements alike. */
function keptApart(sight: Sight): Sight {
  const prefix = `look ${looks++} `;
  const values = sight.values.map(({ picture, ...value }) => ({
    ...value,
    picture: picture && {
      ...picture,
      grids: picture.grids.map((grid) => ({ ...grid, elements: prefix + grid.elements })),
    },
  }));
  return { ...sight, values };
}

export function look(text: string, wanted: Wanted): Promise<Sight> {
  const sight = turn.then(() => sightOf(client.start(text, {}), wanted)).then(keptApart);
  turn = sight.catch(() => undefined);
  return sight;
}

const typingPause = 200;

/** The value, once it has stopped changing. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), typingPause);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** `wanted` must keep its identity until it changes. */
export function useSight(text: string | undefined, wanted: Wanted): Answer<Sight> {
  return useAnswer(useMemo(() => (text === undefined ? undefined : () => look(text, wanted)), [text, wanted]));
}
