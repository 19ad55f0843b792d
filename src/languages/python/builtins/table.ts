import type { Native } from '../compile/value.ts';
import { atomNatives } from './atoms.ts';
import { bridgeNatives } from './bridge.ts';
import { collectionNatives } from './collections.ts';
import { compilerNatives } from './compiler.ts';
import { hopperNatives } from './async-atoms.ts';
import { hostNatives } from './host.ts';
import { numberNatives } from './numbers.ts';
import { objectNatives } from './objects.ts';
import { printingNatives } from './printing.ts';
import { stringNatives } from './strings.ts';
import { tensorNatives } from './tensors.ts';

/** What the library's Python needs and cannot write in Python, or not fast enough. Each name starts with `_`. */
export function allNatives(): readonly Native[] {
  return [
    atomNatives,
    bridgeNatives,
    collectionNatives,
    compilerNatives,
    hopperNatives,
    hostNatives,
    numberNatives,
    objectNatives,
    printingNatives,
    stringNatives,
    tensorNatives,
  ].flat();
}
