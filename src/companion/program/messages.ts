import type { Diagnostic } from '../../machine/report.ts';
import { lineSpan } from '../../protocol/replies.ts';
import type { SourceTree } from './tree.ts';

interface Place {
  readonly file: string;
  readonly line: number;
}

const MOST_DIAGNOSTICS = 100;

/** `file:line:column: text` from g++ and clang, and `file(line): text` from nvcc. */
const LOCATED = /^(?:In file included from |\s+from )?(\S.*?)(?::(\d+)(?::\d+)?[:,]|\((\d+)\):)\s*(.*)$/;
const FINDING = /^(?:fatal |catastrophic )?(error|warning)(?: #[\w-]+)?: (.*)$/;

/**
 * Reads a compiler's messages. An error inside a header goes to the user's line that led to it: g++ names that line
 * before the error, and nvcc and clang after it. One in generated code goes to `fallback`. Warnings from elsewhere go.
 */
export function readMessages(messages: string, tree: SourceTree, fallback: Place): Diagnostic[] {
  const found: { severity: 'error' | 'warning'; message: string; place?: Place }[] = [];
  let before: Place | undefined;
  const own = (disk: string, line: string): Place | undefined => {
    const file = tree.userName(disk);
    return file === undefined ? undefined : { file, line: Number(line) };
  };
  for (const text of messages.split('\n')) {
    const [, disk, gnuLine, nvccLine, rest = ''] = LOCATED.exec(text) ?? [];
    const place = disk === undefined ? undefined : own(disk, gnuLine ?? nvccLine);
    const [, severity, message] = FINDING.exec(rest) ?? [];
    const last = found.at(-1);
    if (severity === 'error' || severity === 'warning') {
      const where = place ? '' : ` (in ${disk.replace(/^.*\/include\//, '')}, line ${gnuLine ?? nvccLine})`;
      if (place || severity === 'error') found.push({ severity, message: message + where, place: place ?? before });
      if (place) before = undefined;
    } else if (/: In (instantiation|substitution|(\w+ )*function)/.test(text)) before = undefined;
    else if (/^required from/.test(rest)) before ??= place;
    else if (last && !last.place) {
      const [, line, file] = / at line (\d+) of (\S+)\s*$/.exec(text) ?? [];
      last.place = file ? own(file, line) : rest.startsWith('note:') ? place : undefined;
    }
  }
  const diagnostics = found.map(({ severity, message, place = fallback }) => ({
    severity,
    message,
    ...lineSpan(tree.textOf(place.file), place.file, place.line),
  }));
  return [...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values()].slice(0, MOST_DIAGNOSTICS);
}

const LINKER =
  /undefined reference to .*|multiple definition of [^;\n]*|cannot find -l[\w+-]+|Unresolved extern function .*|undefined symbol: .*/gi;

/** Why the linker gave up, if it did. Its messages have no line, so they make no diagnostics. */
export function linkerReason(messages: string): string | undefined {
  const reasons = [...new Set(messages.match(LINKER))];
  return reasons.slice(0, 3).join('; ') + (reasons.length > 3 ? `; and ${reasons.length - 3} more` : '') || undefined;
}
