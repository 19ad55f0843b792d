import { expose } from 'comlink';
import { startInspection } from '../service/inspection.ts';
import { createEngine } from './engine.ts';

expose(createEngine(startInspection, async () => (await import('../service/help.ts')).helpEntries()));
