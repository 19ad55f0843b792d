import type { Declined } from '../../machine/report.ts';

const KERNEL = /^[ \t]*@(?:\w+\.)*(triton|gluon|tl|gl)\.jit\b/m;

/** A file that has kernels of the DSL beside them is analysed for those. */
export function tritonIn(text: string, file: string): Declined | undefined {
  const found = text.includes('.jit') && !/@[\w.]*\bkernel\b|@cute\.jit/.test(text) ? KERNEL.exec(text) : null;
  if (!found) return undefined;
  const language = /^g/.test(found[1]) ? 'Gluon' : 'Triton';
  const reason = `this is ${language}, whose own compiler chooses the instructions and the addresses in shared memory`;
  return { file, line: text.slice(0, found.index).split('\n').length, reason };
}
