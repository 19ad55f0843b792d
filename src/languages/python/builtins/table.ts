import { moduleScope } from '../compile/module-code.ts';
import type { Library } from '../compile/module.ts';
import type { NamedScope } from '../compile/scope.ts';
import { Module } from '../compile/value.ts';
import { assemblyNatives } from './assembly.ts';
import { hopperNatives } from './async-atoms.ts';
import { atomNatives } from './atoms.ts';
import { bridgeNatives, cuteFunction } from './bridge.ts';
import { collectionNatives } from './collections.ts';
import { compilerNatives } from './compiler.ts';
import { hostNatives } from './host.ts';
import { LIBRARY } from './modules.ts';
import { numberNatives } from './numbers.ts';
import { objectNatives } from './objects.ts';
import { printingNatives } from './printing.ts';
import { stringNatives } from './strings.ts';
import { tensorNatives } from './tensors.ts';
import { USUAL_IMPORTS, USUAL_NAMES } from './usual-imports.ts';

/** What the library's Python needs and cannot write in Python, or not fast enough. Each name starts with `_`. */
function nativeScope(): NamedScope {
  const scope = moduleScope('natives', '');
  const all = [
    assemblyNatives,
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
  ];
  for (const native of all.flat()) scope.declare(native.name, native);
  for (const name of ['_cute', '_device']) scope.declare(name, new Module(name, moduleScope(name, ''), 'bridge'));
  return scope;
}

export const BUILT_IN: Library = {
  modules: LIBRARY,
  natives: nativeScope(),
  bridged: (module, name) => cuteFunction(name, module === '_device'),
  usual(name) {
    const isMember = !Object.hasOwn(USUAL_IMPORTS, name);
    const module = isMember ? USUAL_NAMES.find(([pattern]) => pattern.test(name))?.[1] : USUAL_IMPORTS[name];
    return module === undefined ? undefined : { module, isMember };
  },
};
