import { useEffect, useMemo, useState } from 'react';
import type { RunOptions } from '../../machine/report.ts';
import { createClient } from '../../workers/client.ts';
import { connectToWorker } from '../../workers/connection.ts';
import { type Answer, useAnswer } from '../state/answer.ts';
import { type Preview, type Wanted, previewOf } from './preview.ts';

// The examples of a page share one worker. It holds one run at a time, so they take turns.

const client = createClient(connectToWorker);
let turn: Promise<unknown> = Promise.resolve();
let runs = 0;

/** One selection is shared by all pictures, so those of different runs must not name their elements alike. */
function keptApart(preview: Preview): Preview {
  const prefix = `run ${runs++} `;
  const values = preview.values.map(({ picture, ...value }) => ({
    ...value,
    picture: picture && {
      ...picture,
      grids: picture.grids.map((grid) => ({ ...grid, elements: prefix + grid.elements })),
    },
  }));
  return { ...preview, values };
}

export function runPreview(text: string, wanted: Wanted, options: RunOptions = {}): Promise<Preview> {
  const preview = turn.then(() => previewOf(client.start(text, options), wanted)).then(keptApart);
  turn = preview.catch(() => undefined);
  return preview;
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
export function usePreview(text: string | undefined, wanted: Wanted): Answer<Preview> {
  return useAnswer(useMemo(() => (text === undefined ? undefined : () => runPreview(text, wanted)), [text, wanted]));
}
