import { readProgram } from '../../entries/cpp/run.ts';
import { DEFAULT_FILES, pasteOf } from '../../entries/run.ts';
import { includeAmong } from '../../machine/include.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { Costs } from './costs.ts';
import { Names } from './names.ts';
import { PythonSource } from './python-source.ts';
import { Seen } from './seen.ts';
import { Source } from './source.ts';
import type { Program } from './subject.ts';

/** Such as 90, for `sm_90`. */
export function capabilityOf({ arch }: Pick<Outcome, 'arch'>): number {
  return Number(/\d+/.exec(arch)?.[0]);
}

/** Reads again the files of a run, for their syntax. */
export function programOf({ trace, inputs, arch: target, language }: Outcome, runnable: Runnable): Program {
  const { text, options, include = includeAmong(options, text) } = runnable;
  const [arch, file, code] = [
    capabilityOf({ arch: target }),
    options.file ?? DEFAULT_FILES[language],
    pasteOf(text, options).text,
  ];
  const projects = new Map<string, ReturnType<Program['projectOf']>>();
  const over = (source: Source): Program => ({
    trace,
    inputs,
    arch,
    source,
    names: new Names(source),
    seen: new Seen(trace),
    costs: new Costs(trace, source.texts, file),
    projectOf(header) {
      if (!projects.has(header)) projects.set(header, include?.project?.(header, [...source.texts.keys()]));
      return projects.get(header);
    },
  });
  if (language === 'cpp') {
    const { body, sources, macros } = readProgram(code, options, 'inspect', arch, include).program.unit;
    return over(new Source(body, file, sources, macros));
  }
  const texts = new Map([[file, code]]);
  for (const other of new Set([...trace.bindings, ...trace.origins.values()].map(({ span }) => span.file))) {
    const found = texts.has(other)
      ? undefined
      : [other, other.replace(/.*[\\/]/, '')]
          .map((path) => include?.(path, other))
          .find((each) => each?.file === other);
    if (found) texts.set(other, found.text);
  }
  return { ...over(new Source([], file, texts)), python: new PythonSource(texts) };
}
