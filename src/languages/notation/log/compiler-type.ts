import type { Found } from './printed-value.ts';

// CuTe's layouts as GCC, Clang, nvcc and MSVC spell their types in a message.

interface TypeName {
  readonly name: string;
  readonly args: readonly TypeName[];
  readonly end: number;
}

const MOST_NESTING = 100;
const MOST_IN_A_LINE = 1000;
const HEAD = /\s*(?:(?:const|struct|class)\s+)*(?:\([\w: ]{1,30}\))?(?:(?:\w+::)*(-?\w+(?: \w+){0,3}))\s*/y;

function readType(line: string, start: number, depth = 0): TypeName | undefined {
  HEAD.lastIndex = start;
  const name = HEAD.exec(line)?.[1];
  let end = HEAD.lastIndex;
  if (name === undefined || depth > MOST_NESTING) return undefined;
  if (line[end] !== '<') return { name, args: [], end };
  const args: TypeName[] = [];
  do {
    const arg = readType(line, end + 1, depth + 1);
    if (!arg) return undefined;
    args.push(arg);
    for (end = arg.end; /[ &]/.test(line.charAt(end));) end++;
  } while (line[end] === ',');
  return line[end] === '>' ? { name, args, end: end + 1 } : undefined;
}

const number = ({ name }: TypeName): string => /^-?\d+/.exec(name)?.[0] ?? name;

/** A type says only that a run-time integer is one, so its value is `?`. */
function notation({ name, args }: TypeName): string {
  const parts = args.map(notation);
  const last = args.at(-1);
  if (/^(tuple|Shape|Stride|ArithmeticTuple)$/.test(name) && last) return `(${parts.join()})`;
  if (/^(C|Int|constant|integral_constant)$/.test(name) && last) return `_${number(last)}`;
  if (/^_m?\d+$/.test(name)) return name.replace('m', '-');
  if (name === 'Layout') return parts.length === 2 ? parts.join(':') : `make_layout(${parts[0]})`;
  if (name === 'ComposedLayout') return parts.join(' o ');
  if (name === 'Swizzle') return `Sw<${args.map(number).join()}>`;
  if (name === 'smem_ptr_flag_bits' && last) return `smem_ptr[${number(last)}b](unset)`;
  if (name === 'ScaledBasis') return [parts[0], ...args.slice(1).map(number).reverse()].join('@');
  return /\b(int|long|short|unsigned|u?int\d+_t|size_t|MixedBits)\b/.test(name) ? '?' : name;
}

const START = /(?:\b(\w+) ?= ?(?:const )?)?(?:cute::)?\b((?:Composed)?Layout<)|\b(\w*)Shape ?= ?/g;

/** The layouts that a line names, whole or as `[with LShape = …; LStride = …]`. One that is cut short has no `text`. */
export function compilerTypes(line: string): Found[] {
  const found: Found[] = [];
  const starts = new RegExp(START);
  for (let match = starts.exec(line), tries = 0; match && tries++ < MOST_IN_A_LINE; match = starts.exec(line)) {
    const [whole, label, head, prefix] = match;
    const start = match.index + whole.length - (head?.length ?? 0);
    const type = readType(line, start);
    const text = type && notation(type);
    if (head === undefined) {
      const next = type && /^ ?[,;] ?\w*Stride ?= ?/.exec(line.slice(type.end, type.end + 60));
      const stride = type && next && readType(line, type.end + next[0].length);
      if (stride)
        found.push({
          start,
          end: stride.end,
          text: `${text}:${notation(stride)}`,
          label: prefix ? `${prefix}Layout` : undefined,
        });
    } else if (type && text !== undefined) {
      // `Layout<Shape, Stride>` in a signature names parameters, and no layout.
      if (/^(\(|_|\?|Sw<|make_layout\([(_])/.test(text)) found.push({ start, end: type.end, text, label });
      starts.lastIndex = type.end;
    } else if (/^\w+<(cute::|tuple<)/.test(line.slice(start, start + 30))) {
      found.push({ start, end: starts.lastIndex, text: '', label });
    }
  }
  return found;
}
