import type { Access } from '../../machine/trace.ts';
import type { Excerpts } from './excerpts.ts';

/** Any number that follows before the reason, in whatever words, is the limit. */
const COMMENT = /(?:\/\/|\/\*|#)\s*cutescope:\s*accept\b(?:[\s:(=<]|up to|at most|max)*(-?\d+)?/;
const STRING = /"(?:[^"\\\n]|\\.)*"/g;
const ALONE = /^\s*(?:\/\/|\/\*|#)/;

/**
 * Whether a comment `cutescope: accept`, or `cutescope: accept 2` for at most that many wavefronts, stands on a line of
 * the access or of a call that leads to it, or alone on the line above.
 */
export function isAccepted(excerpts: Excerpts, { span, path }: Access, wavefronts: number): boolean {
  const calls = path.chain().flatMap(({ from, span: call }) => (from.launch ? [call] : []));
  return [span, ...calls].some(({ file, line, endLine }) => {
    const above = line > 1 ? excerpts.of({ file, line: line - 1, column: 1, endLine: line - 1 }) : '';
    const found =
      COMMENT.exec(excerpts.of({ file, line, column: 1, endLine }).replace(STRING, '')) ??
      (ALONE.test(above) && COMMENT.exec(above));
    return !!found && wavefronts <= Number(found.at(1) ?? Infinity);
  });
}
