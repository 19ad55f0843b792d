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

/** Gives the function that compiles a ten-line CuTe program, or why there is none. */
function prepare(): (() => unknown) | string {
  const prefix = resolve('.cache/cutlass');
  const failure = installHeaders(prefix);
  if (failure) return failure;
  const includes = [join(prefix, 'include'), ...(cudaHeadersAt(prefix) ?? [])].map((include) => `-I${include}`);
  const folder = resolve('.cache/baseline');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'ten.cpp'), TEN_LINES);
  const args = ['-std=c++17', '-w', ...includes, join(folder, 'ten.cpp'), '-o', join(folder, 'ten')];
  if (!succeeds('g++', args)) return 'g++ is missing, or could not compile the program';
  return () => succeeds('g++', args);
}

let prepared: ReturnType<typeof prepare> | undefined;

export const compiler = (): ReturnType<typeof prepare> => (prepared ??= prepare());

/** In milliseconds. */
export interface Timed {
  readonly time: number;
  /** Absent if there is no compiler. */
  readonly compiler?: number;
}

/** The medians of a measurement and of g++. They take turns, since the speed of a shared machine drifts. */
export async function besideCompiler(measure: () => number | Promise<number>, rounds = 3): Promise<Timed> {
  const [times, compiles]: number[][] = [[], []];
  const compile = compiler();
  for (let i = 0; i < rounds; i++) {
    times.push(await measure());
    if (typeof compile !== 'string') compiles.push(milliseconds(compile));
  }
  return { time: median(times), compiler: median(compiles) };
}
