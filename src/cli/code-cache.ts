import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// A quarter of a short command's time is V8 compiling the engine. So the build leaves the bytecode beside each chunk of the CLI,
// and Node 20 takes bytecode only through a `Script`. V8 compiles the chunk as usual if the bytecode is from another version.

// An interpreter's functions call each other widely. With V8's usual inlining, most are still being optimised when the command ends.
// Bytecode is tied to the flags, so they are set here.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');

type Wrapper = (exports: object, require: (id: string) => unknown, __filename: string) => void;

const requireBuiltIn = createRequire(import.meta.url);
const chunks = new Map<string, { readonly script: Script; readonly exports: object }>();

export const bytecodeOf = (path: string): string => `${path}.v8`;

export function requireChunk(path: string): unknown {
  const known = chunks.get(path);
  if (known) return known.exports;
  const source = `(function (exports, require, __filename) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData: readFileSync(bytecodeOf(path)) });
  const exports = {};
  chunks.set(path, { script, exports });
  const require = (id: string): unknown =>
    id.startsWith('.') ? requireChunk(resolve(dirname(path), id)) : requireBuiltIn(id);
  (script.runInThisContext() as Wrapper)(exports, require, path);
  return exports;
}

/** For the build. It holds every function that has run so far. */
export function saveBytecode(): void {
  for (const [path, { script }] of chunks) writeFileSync(bytecodeOf(path), script.createCachedData());
}
