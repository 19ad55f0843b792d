import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cudaHeadersAt, installHeaders } from '../src/companion/machine/headers.ts';
import { median, milliseconds } from './timing.ts';

const TEN_LINES = `#include <cute/tensor.hpp>
using namespace cute;
int main() {
  auto a = Layout<Shape<_4, _8>, Stride<_8, _1>>{};
  auto b = Layout<Shape<_2, _4>, Stride<_1, _4>>{};
  print(composition(a, b));
  print("\\n");
  print_layout(a);
  return 0;
}
`;

function succeeds(command: string, args: readonly string[]): boolean {
  return spawnSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] }).status === 0;
}

/** The milliseconds that g++ needs for a ten-line CuTe program, or why they could not be measured. */
export function compileTime(): number | string {
  const prefix = resolve('.cache/cutlass');
  const failure = installHeaders(prefix);
  if (failure) return failure;
  const includes = [join(prefix, 'include'), ...(cudaHeadersAt(prefix) ?? [])].map((include) => `-I${include}`);
  const folder = resolve('.cache/baseline');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'ten.cpp'), TEN_LINES);
  const args = ['-std=c++17', '-w', ...includes, join(folder, 'ten.cpp'), '-o', join(folder, 'ten')];
  if (!succeeds('g++', args)) return 'g++ is missing, or could not compile the program';
  return median([1, 2, 3].map(() => milliseconds(() => succeeds('g++', args))));
}
