import { expose } from 'comlink';
import { inspect } from '../service/inspection.ts';
import { createEngine } from './engine.ts';

expose(createEngine(inspect, async () => (await import('../service/help.ts')).helpEntries()));
