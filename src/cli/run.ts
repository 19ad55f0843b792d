import { pictureOfValue } from '../analysis/pictures/binding.ts';
import { run } from '../lang/run.ts';
import { drain } from '../lang/runtime/signals.ts';
import type { Trace } from '../lang/runtime/trace.ts';
import { Mask } from '../tensor/mask.ts';
import { pictureToSvg } from '../views/svg.ts';
import { pictureToTikz } from '../views/tikz.ts';
import { type Command, EXIT, parseCommandLine } from './command.ts';
import { SOURCE_FLAGS, printDiagnostics, readSource } from './source.ts';

/** The output, with our drawing wherever the program asked CuTe for one. */
function withDrawings(trace: Trace): string {
  let done = 0;
  const parts = trace.drawings.map(({ value, style, position }) => {
    const picture = pictureOfValue(trace, '', { value, mask: Mask.all(1) }, { binding: 0 });
    const before = trace.output.slice(done, position);
    done = position;
    return before + (style === 'svg' ? pictureToSvg(picture) : pictureToTikz(picture));
  });
  return parts.join('') + trace.output.slice(done);
}

export const runProgramCommand: Command = {
  name: 'run',
  usage: 'run FILE [OPTIONS]',
  summary: 'What the real program prints, with made-up addresses.',
  run(args) {
    const { values, words, rest } = parseCommandLine(args, SOURCE_FLAGS);
    const { text, options, include } = readSource(words, values, rest);
    const { trace, inputs } = drain(run(text, options, 'execute', include));
    // A program that the compiler would refuse prints nothing. One that fails while it runs has printed up to there.
    if (
      !trace.diagnostics.some(
        ({ severity, message }) =>
          severity === 'error' && message.replace(/^in this call, at line \d+: /, '') !== trace.haltedBy,
      )
    )
      process.stdout.write(withDrawings(trace));
    for (const { name, value, assumed } of inputs)
      if (assumed && value !== '') process.stderr.write(`assumed: ${name} = ${value}\n`);
    const status = printDiagnostics(
      trace.diagnostics.filter(({ severity }) => severity !== 'info' || trace.outputIsPartial),
    );
    return trace.outputIsPartial ? EXIT.finding : status;
  },
};
