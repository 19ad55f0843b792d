import { readFileSync } from 'node:fs';

/** Two of the gallery's GEMMs in one program, which starts those named. The first takes its stage count from line 1. */
export function longGemm(started: readonly string[]): string {
  const [first, second] = ['pipelined', 'predicated'].map((name) => {
    const text = readFileSync(`examples/${name}-gemm.cu`, 'utf8').replace(/^#include.*\n/gm, '');
    return `namespace ${name} {\n${text.replace(/(Plan<\d+, \d+), \d>/, '$1, STAGES>').replace(/int main\(.*\)/, 'int start(int argc, char** argv)')}}`;
  });
  return `#define STAGES 3\n${first}\n${second}\nint main(int n, char** a) { return ${started.map((name) => `${name}::start(n, a)`).join(' + ')}; }`;
}
