import { wrap } from 'comlink';
import type { Engine } from './engine.ts';

export type RemoteEngine = {
  readonly [Name in keyof Engine]: (...args: Parameters<Engine[Name]>) => Promise<Awaited<ReturnType<Engine[Name]>>>;
};

export interface Connection {
  readonly engine: RemoteEngine;
  close(): void;
}

/** `onWaiting` says when the worker starts and stops waiting for the companion. */
export type Connect = (onCrash: (reason: string) => void, onWaiting: (isWaiting: boolean) => void) => Connection;

export const connectToWorker: Connect = (onCrash, onWaiting) => {
  const worker = new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', (event) => onCrash(event.message || 'its script did not load'));
  worker.addEventListener('message', ({ data }) => 'isWaiting' in data && onWaiting(data.isWaiting));
  return { engine: wrap<Engine>(worker), close: () => worker.terminate() };
};
