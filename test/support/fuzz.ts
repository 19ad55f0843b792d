import { readFileSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { CuteError } from '../../src/algebra/error.ts';
import { parse } from '../../src/algebra/notation.ts';
import { WarpRowError, countWarpRow } from '../../src/analysis/access/warp-row.ts';
import { BadInput } from '../../src/analysis/execution/input.ts';
import { npyOf, parseTable } from '../../src/analysis/execution/table.ts';
import { inferLayout } from '../../src/analysis/explain/inference/infer.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { pasteOf } from '../../src/entries/run.ts';
import type { RunOptions } from '../../src/machine/report.ts';
import './python.ts';
import './setup.ts';

/** A reader, and texts that it reads. Damaged ones may make it throw a `refusal`, and nothing else. */
export interface Target {
  readonly name: string;
  readonly seeds: readonly string[];
  readonly read: (text: string) => unknown;
  readonly refusal?: new (...args: never[]) => Error;
}

const LONGEST_SEED = 3000;

function textsIn(folder: string, ending: string): string[] {
  const url = new URL(`../../${folder}/`, import.meta.url);
  const names = readdirSync(url).filter((name) => name.endsWith(ending));
  return names.map((name) => readFileSync(new URL(name, url), 'utf8').slice(0, LONGEST_SEED));
}

/** Runs the text, and draws its last picture. */
function inspect(text: string, options: RunOptions = {}): void {
  const inspection = inspectNow(text, options);
  const last = inspection.report().bindings.findLast(({ drawable }) => drawable);
  if (last) inspection.picture({ binding: last.id });
}

const LOG = `$ ./a.out
sA: smem_ptr[16b](0x7f00) o Sw<3,3,3> o _0 o (_8,_64):(_64,_1):
gA: tensor<ptr<f16, gmem> o (128,?):(?{div=8},1@0)>
mma TiledMMA
  ThrLayoutVMNK:  (_32,_2,_2,_1):(_1,_32,_64,_0)
  PermutationMNK: (_32,_32,_16)
MMA_Atom
  ThrID:      _32:_1
  Shape_MNK:  (_16,_8,_16)
  LayoutA_TV: ((_4,_8),(_2,_2,_2)):((_32,_1),(_16,_8,_128))
  LayoutB_TV: ((_4,_8),(_2,_2)):((_16,_1),(_8,_64))
  LayoutC_TV: ((_4,_8),(_2,_2)):((_32,_1),(_16,_8))
TiledCopy
  Tiler_MN:       (_32,_32)
  TiledLayout_TV: ((_4,_32),_8):((_256,_1),_32)
Copy_Atom
  ThrID:        _1:_0
  ValLayoutSrc: (_1,_8):(_0,_1)
  ValLayoutDst: (_1,_8):(_0,_1)
  ValueType:    16b`;
const MESSAGE =
  'x.cu(9): error: [with LShape=cute::C<3>, LStride=int, T=cute::ComposedLayout<cute::Swizzle<3, 3, 3>, cute::C<0>, cute::Layout<cute::tuple<cute::_8, long>, cute::tuple<cute::ScaledBasis<cute::C<1>, 0>, cute::C<(int)8>>>>]';
const FRAMED = [
  'Hi:\n```cpp\n 9 +auto a = “x” − 1;\n10 -b;\n11  ...\n```\n',
  '>>> def f():\n...   a = 1\n(4,8)\n',
  '@@ -1 +1 @@\n+> 4:1\r\n',
];
const TEMPLATES =
  'namespace n { template <int N, class T = int> struct A { using L = Layout<Int<N>>; }; template <class T> __device__ void f(T t) { int x = t.n; } }';
const NPY = Buffer.from(npyOf({ file: '', shape: [2, 2], values: Float64Array.of(1, 2, 3, 4) })).toString('latin1');

export const TARGETS: readonly Target[] = [
  {
    name: 'printed notation',
    seeds: ['Sw<3,3,3> o _0 o ((_8,4),?{div=2}):((_1@0@1,-8),M_0|(1&3)=1)'],
    read: parse,
    refusal: CuteError,
  },
  {
    name: 'plain notation',
    seeds: textsIn('examples', '.cute'),
    read: (text) => inspect(text, { language: 'notation' }),
  },
  { name: 'C++', seeds: textsIn('examples', '.cu'), read: (text) => inspect(text, { language: 'cpp' }) },
  { name: 'inline PTX', seeds: textsIn('test/kernels', '.cu').filter((text) => text.includes('asm')), read: inspect },
  {
    name: 'Python',
    seeds: textsIn('test/languages/python/programs', '.py'),
    read: (text) => inspect(text, { language: 'python' }),
  },
  { name: 'logs and messages', seeds: [LOG, MESSAGE], read: inspect },
  {
    name: 'frames',
    seeds: FRAMED,
    read(text) {
      if (pasteOf(text, {}).text.length !== text.length) throw new Error('the positions have moved');
    },
  },
  { name: 'entries', seeds: ['n::A<4, float>::L', 'f<n::A<2 * 3>>:1'], read: (entry) => inspect(TEMPLATES, { entry }) },
  {
    name: 'tables of offsets',
    seeds: ['0 4 1 5\n2 6 3 7', '[[0, 1], [2, 3]]', 'T0V0 T1V0\nT0V1 T1V1'],
    read: inferLayout,
    refusal: CuteError,
  },
  {
    name: 'CSV and .npy',
    seeds: ['a,b\n1,"2.5"\nnan,-1e3\n', NPY],
    read: (text) => parseTable('data', Buffer.from(text, 'latin1')),
    refusal: BadInput,
  },
  {
    name: 'rows of addresses',
    seeds: [JSON.stringify({ op: 'ld', bytes: 4, addresses: Array.from({ length: 32 }, (_, i) => 8 * i) })],
    read: countWarpRow,
    refusal: WarpRowError,
  },
];

const ODD = [
  '',
  '0',
  '-1',
  '1099511627776',
  '1e999',
  '(',
  ')',
  '<',
  '>',
  '{',
  '}',
  '[',
  ',',
  ':',
  '"',
  '\n',
  '\\',
  '_',
  '?',
  '...',
  'é',
  '\0',
  '__proto__',
  'constructor',
];

/** A seed with some of its words and marks deleted, replaced or repeated, and perhaps cut off. */
export function damaged({ seeds }: Target): fc.Arbitrary<string> {
  return fc.constantFrom(...seeds).chain((seed) => {
    const pieces = seed.split(/(?<=\W)|(?=\W)/);
    const places = fc.constantFrom(...pieces.flatMap((piece, i) => (piece === ' ' ? [] : [i])));
    const piece = fc.oneof(
      fc.constantFrom(...ODD),
      places.map((i) => pieces[i]),
    );
    const edits = fc.array(fc.tuple(places, piece), { minLength: 1, maxLength: 6 });
    return fc.tuple(edits, fc.option(places, { nil: undefined, freq: 2 })).map(([changes, end]) =>
      changes
        .reduce((all, [at, other]) => all.with(at, other), pieces)
        .slice(0, end)
        .join(''),
    );
  });
}

export function survive({ read, refusal }: Target, text: string): void {
  try {
    read(text);
  } catch (error) {
    if (!refusal || !(error instanceof refusal)) throw error;
  }
}
