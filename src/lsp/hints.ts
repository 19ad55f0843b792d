import { groups } from 'd3';
import { type CodeLens, type InlayHint, Range } from 'vscode-languageserver';
import type { Binding } from '../machine/report.ts';
import { TONES } from '../service/accesses.ts';
import { isUnnamed } from '../service/choice.ts';
import { kernelVerdict } from '../service/findings.ts';
import { SIGNS, codeLength, lineHints } from '../service/inlays.ts';
import { OPEN_COMMAND, type Place } from './messages.ts';
import { type Subject, isCuteValue } from './subject.ts';

export function inlayHints({ here, lines }: Subject, { start, end }: Range): InlayHint[] {
  const bindings = here.language === 'notation' ? here.bindings : here.bindings.filter(isCuteValue);
  const { costs, values } = lineHints({ ...here, bindings }, lines);
  return [...costs, ...values]
    .filter(({ line }) => start.line < line && line <= end.line + 1)
    .sort((a, b) => a.line - b.line)
    .map(({ line, text }) => ({
      position: { line: line - 1, character: codeLength(lines[line - 1], here.language) },
      label: text,
      tooltip: text,
      paddingLeft: true,
    }));
}

/** A lens takes a line, so only the values that define a mapping get one. The tensors that follow from them do not. */
function hasLens({ drawable, kind, role }: Binding): boolean {
  return drawable && role !== 'parameter' && (role === 'print' || ['layout', 'tiled_mma', 'tiled_copy'].includes(kind));
}

/** Each kernel's verdict, and the chief values. A click opens the app there. */
export function codeLenses({ document: { uri }, report, here, isHere, answer }: Subject): CodeLens[] {
  const lens = (title: string, place: Place): CodeLens => ({
    range: Range.create(place.line - 1, 0, place.line - 1, 0),
    command: { title, command: OPEN_COMMAND, arguments: [place] },
  });
  const kernels = (answer.run?.hasVerdict ? report.kernels : []).filter(isHere).map((kernel) => {
    const { verdict, text } = kernelVerdict(report, kernel);
    return lens(`${SIGNS[TONES[verdict]]}${text}`, { uri, line: kernel.line });
  });
  const values = groups(here.bindings.filter(hasLens), ({ line }) => line).map(([line, [binding]]) => {
    const name = isUnnamed(binding) ? undefined : binding.name;
    return lens(`Open ${name === undefined ? '' : `${name} `}in cutescope`, { uri, line, name });
  });
  return [...kernels, ...values].sort((a, b) => a.range.start.line - b.range.start.line);
}
