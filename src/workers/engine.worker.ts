import { expose } from 'comlink';
import { inspect } from '../analysis/inspection.ts';
import { helpEntries } from '../lang/help.ts';
import { createEngine } from './engine.ts';

expose(createEngine(inspect, helpEntries));
