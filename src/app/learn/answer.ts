import { bare } from '../../algebra/plain-numbers.ts';
import type { RunOptions, ValueSummary } from '../../machine/report.ts';
import { type Exercise, HOLE } from './lesson.ts';
import type { RunPreview } from './preview.ts';

// A try is read on its own, in plain notation, C++ or Python. Its value, and not its text, goes into the exercise, so
// that no spelling changes how the code around it is read.

export type Reading = { readonly filler: string } | { readonly fault: string };

const PLAIN_KINDS = ['layout', 'tuple', 'integer', 'swizzle'];

/** Takes off what a learner may put around a value: a declaration of it, a semicolon, or the rest of a cell's label `T5 V2`. */
export function trimmed(text: string): string {
  return text
    .trim()
    .replace(/\s*(\/\/|#).*$/, '')
    .replace(/^(?:[A-Za-z_][\w:.]*[\s&]+)*[A-Za-z_]\w*\s*(?::\s*[A-Za-z][\w.]*\s*)?=(?!=)\s*|\s*[;.,]$/g, '')
    .replace(/^(?:T|thread|lane)\s*(\d+)(?:\+\d*)?(?:[\s,]*(?:V|value)\s*\d+\+?)?$/i, '$1')
    .replace(/\b(0x[\da-f]+|0b[01]+|\d+)(?:u|u?ll?)?\b/gi, (_, number: string) => String(BigInt(number)));
}

/** Whether it only spells a value, with no operation or arithmetic. */
export function isLiteral(text: string): boolean {
  const spelling = /\b(cute|cutlass|Layout|Shape|Stride|Int|C|make_(layout|shape|stride)|shape|stride|_?\d+)\b/g;
  return /^[\s(){}<>,:=.]*$/.test(text.replace(/(^|[(<,:]\s*)-/g, '$1').replace(spelling, ''));
}

/** The likeliest spelling comes first, and its error is the one that is told. */
function programsFor(text: string): [code: string, options: RunOptions][] {
  if (/\bcute\.|\w\s*=/.test(text))
    return [
      [
        `import cutlass\nimport cutlass.cute as cute\nanswer = ${text.replace(/(?<![\w.])make_/g, 'cute.$&')}`,
        { language: 'python' },
      ],
    ];
  const notation: [string, RunOptions] = [`answer = ${text}`, { language: 'notation' }];
  const cpp: [string, RunOptions] = [`auto answer = ${text.replace(/>$/, '>{}')};`, { language: 'cpp' }];
  return /[<{]/.test(text) && !/\)\s*:/.test(text) ? [cpp, notation] : [notation];
}

async function valueOf(text: string, runPreview: RunPreview): Promise<ValueSummary | string> {
  let fault: string | undefined;
  for (const [code, options] of programsFor(text)) {
    const { report, values } = await runPreview(code, { view: 'picture', show: ['answer'] }, options);
    const summary = values.at(0)?.summary;
    const error = report.diagnostics.find(({ severity }) => severity === 'error')?.message;
    // An undeclared name would be given an assumed value.
    const missing = report.inputs.at(0)?.name;
    if (error === undefined && missing === undefined && summary && summary.kind !== 'unknown') return summary;
    fault ??= missing === undefined ? (error ?? summary?.text) : `"${missing}" is not known`;
  }
  return fault ?? 'it is no value';
}

function inCpp(value: string): string {
  const types = (text: string, name: string): string =>
    text.replace(/-?\d+/g, 'Int<$&>').replaceAll('(', `${name}<`).replaceAll(')', '>');
  const [shape, stride] = value.split(':');
  if (/^\d+$/.test(value)) return value;
  return stride === undefined
    ? `${types(shape, 'Shape')}{}`
    : `Layout<${types(shape, 'Shape')}, ${types(stride, 'Stride')}>{}`;
}

/** What goes into the gap. The gap takes a name, the numbers of a template, or a whole value, as its solution does. */
export async function readAnswer(
  { code, solution, start }: Exercise,
  given: string,
  runPreview: RunPreview,
): Promise<Reading> {
  const text = trimmed(given);
  if (text === '') return { fault: 'write your answer in the gap' };
  if (/^[A-Za-z]\w*$/.test(solution)) {
    const name = /^(?:(?:\w+::)*\w+_Atom<(?=[^<>]*,))?(?:\w+::)*([A-Za-z]\w*)\s*(?:<[^<>]*>|,[^<>]*>)?(?:\{\})?$/.exec(
      text,
    )?.[1];
    const value = name ?? (await valueOf(text, runPreview));
    const spelled = typeof value === 'string' ? name : /^[A-Za-z]\w+/.exec(value.text)?.[0];
    if (spelled !== undefined) return { filler: spelled };
    return { fault: `the gap takes a name as C++ has it${start && `, such as ${start}`}` };
  }
  const [before] = code.split(HOLE);
  const template = /(\w+)<$/.exec(before)?.[1];
  // Numbers in a row, as between the brackets of a template: `<5,0,5>`, `_8{}, _1{}` or `B=5, M=0, S=5`.
  const list = text.replace(/^<(.*)>$/, '$1').replace(/Int<(\d+)>|\{\}|\b[A-Z]\s*=/g, '$1');
  const value = await valueOf(/^[^(<:]*,[^:]*$/.test(list) ? `(${list})` : text, runPreview);
  if (typeof value === 'string') {
    // It may use the exercise's own names.
    const usesNames = text.match(/\b[A-Za-z]\w*/g)?.some((name) => new RegExp(`\\b${name}\\s*=`).test(before));
    return usesNames ? { filler: text } : { fault: `that cannot be read: ${value}` };
  }
  if (!PLAIN_KINDS.includes(value.kind)) return { filler: text };
  const plain = bare(value.text);
  if (template === undefined) return { filler: code.includes(';') && !plain.startsWith('Sw') ? inCpp(plain) : plain };
  const [numbers, wanted] = [plain, solution].map((each) => each.match(/-?\d+/g) ?? []);
  if (numbers.length !== wanted.length)
    return {
      fault: `the gap takes ${wanted.length === 1 ? 'one number' : `${wanted.length} numbers`}, and yours has ${numbers.length}`,
    };
  return { filler: numbers.map((number) => (solution.includes('_') ? `Int<${number}>` : number)).join() };
}
