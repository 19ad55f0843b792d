import { greatest, groups } from 'd3';
import type { Binding, Report } from '../../lang/runtime/report.ts';
import { closeness } from '../state/choice.ts';

export interface Inlay {
  readonly line: number;
  readonly text: string;
  readonly tone: 'plain' | 'current' | 'unknown';
}

const longest = 140;

function bare(text: string): string {
  return text.replace(/[\s_]/g, '');
}

/** Whether the line already says it: `n = 4`, or a layout that is written as it prints. */
function isObvious({ text, drawable }: Binding, source: string): boolean {
  const written = /(?:^|=)([^=;#]*?)(?:;|#|\/\/|$)/g;
  return [...source.matchAll(written)].some(([, value]) =>
    drawable ? value.trim() === text : bare(value) === bare(text),
  );
}

/** One for each line on which declarations end. Of a declaration's bindings it shows the nearest to `current`. */
export function inlays(report: Report, lines: readonly string[], current?: Binding): Inlay[] {
  const declared = report.bindings.filter((binding) => binding.endLine >= 1 && binding.endLine <= lines.length);
  return groups(
    declared,
    (binding) => binding.endLine,
    (binding) => `${binding.column} ${binding.name}`,
  ).flatMap(([line, declarations]) => {
    const bindings = declarations
      .flatMap(([, same]) => greatest(same, (b) => (b.id === current?.id ? Infinity : closeness(b, current))) ?? [])
      .filter((binding) => !isObvious(binding, lines[line - 1]));
    if (bindings.length === 0) return [];
    const text = bindings
      .map(({ name, kind, text, role }) => {
        const value = kind === 'unknown' ? `unknown: ${text}` : text;
        return bindings.length > 1 || role === 'parameter' ? `${name} = ${value}` : value;
      })
      .join(', ')
      .replace(/\s+/g, ' ');
    const isUnknown = bindings.every((binding) => binding.kind === 'unknown');
    const tone = bindings.some((binding) => binding.id === current?.id) ? 'current' : isUnknown ? 'unknown' : 'plain';
    return [{ line, text: text.length > longest ? `${text.slice(0, longest - 1)}…` : text, tone }];
  });
}
