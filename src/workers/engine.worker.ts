import { expose } from 'comlink';
import { inspect } from '../analysis/inspection.ts';
import { createEngine } from './engine.ts';

expose(createEngine(inspect, async () => (await import('../lang/help.ts')).helpEntries()));
