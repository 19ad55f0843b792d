import { inspectNow } from '../../src/service/inspection.ts';
import { execute } from './program.ts';

export const IMPORTS = `import cutlass, torch
import numpy as np
import cutlass.cute as cute
from cutlass.cute.runtime import from_dlpack
`;

export const indented = (lines, depth = 1) => lines.replace(/^/gm, '    '.repeat(depth));

/** A program that runs the lines in a jit function. */
export const inJit = (lines) => `${IMPORTS}@cute.jit\ndef f():\n${indented(lines)}\nf()\n`;

/** A program that runs the lines in one block. */
export const inKernel = (lines, threads = 32) =>
  `${IMPORTS}@cute.kernel\ndef k():\n    tidx, _, _ = cute.arch.thread_idx()\n${indented(lines)}\n@cute.jit\ndef f():\n    k().launch(grid=(1, 1, 1), block=(${threads}, 1, 1))\nf()\n`;

/** What the program prints, and after it each error or warning. */
export function output(text, options = {}) {
  const trace = execute(text, { language: 'python', ...options });
  return trace.output + trace.diagnostics.map(({ severity, message }) => `${severity}: ${message}\n`).join('');
}

export const inspected = (text, options = {}) => inspectNow(text, { language: 'python', ...options }).report();
