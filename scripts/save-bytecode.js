import { readdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bytecodeOf, requireChunk, saveBytecode } from '../dist/node/code-cache.js';

// Runs the built CLI on some examples, and keeps the bytecode of what they used.

const CHUNKS = resolve('dist/node/assets');
const COMMANDS = [
  'banks examples/transpose-conflict.cu',
  'banks examples/ptx-mma.cu',
  'inspect examples/pipelined-gemm.cu',
  'inspect examples/hopper-gemm.cu',
  'banks examples/ptx-hopper.cu',
  'inspect examples/ldmatrix-conflict.py',
  'run examples/transpose-conflict.cu',
];

for (const name of readdirSync(CHUNKS)) if (name.endsWith('.cjs')) writeFileSync(bytecodeOf(resolve(CHUNKS, name)), '');
const { runCommand } = requireChunk(resolve(CHUNKS, 'commands.cjs'));
for (const command of COMMANDS) await runCommand(command.split(' '));
saveBytecode();
