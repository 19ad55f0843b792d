import { wrap } from 'comlink';
import type { Engine } from './engine.ts';

export type RemoteEngine = {
  readonly [Name in keyof Engine]: (...args: Parameters<Engine[Name]>) => Promise<Awaited<ReturnType<Engine[Name]>>>;
};

export interface Connection {
  readonly engine: RemoteEngine;
  close(): void;
}

export type Connect = (onCrash: (reason: string) => void) => Connection;

export const connectToWorker: Connect = (onCrash) => {
  const worker = new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', (event) => onCrash(event.message || 'its script did not load'));
  return { engine: wrap<Engine>(worker), close: () => worker.terminate() };
};
