import * as v from 'valibot';
import { CuteError } from '../algebra/error.ts';
import { bankDrawing, maps } from '../analysis/demand.ts';
import { loadFrontEnd } from '../entries/run.ts';
import type { Include } from '../machine/include.ts';
import type { RunOptions } from '../machine/report.ts';
import { headersAt } from '../project/cutlass.ts';
import { ProjectError } from '../project/error.ts';
import { openSource } from '../project/source.ts';
import { readText } from '../project/text.ts';
import { archSchema } from '../protocol/settings.ts';
import { bindingNamed, noSuchValue } from '../service/choice.ts';
import { inspect } from '../service/inspection.ts';
import { type PublicReport, publicReport } from '../service/json.ts';
import { inSlices } from '../service/slices.ts';
import { accessOnLine, drawBanks, drawMap, drawThreads, drawValue } from '../views/drawings.ts';
import type { Exportable } from '../views/exportable.ts';
import { svgOf } from './drawing.ts';
import type { SvgOptions } from './svg-options.ts';

// `cutescope/analysis`. A name added here can never be taken back.

export interface AnalysisOptions extends Pick<
  RunOptions,
  'file' | 'files' | 'language' | 'arch' | 'entry' | 'lets' | 'args' | 'defines' | 'block'
> {
  /** The thread whose values `bindings` has. The default is 0. */
  readonly thread?: number;
  readonly signal?: { readonly aborted: boolean; readonly reason?: unknown };
}

export interface FileOptions extends Omit<AnalysisOptions, 'file' | 'files'> {
  readonly includes?: readonly string[];
  readonly cutlass?: string;
}

/** A value by its name, the access on a line, or the map of a kernel. */
export type Subject =
  string | { readonly line: number; readonly file?: string; readonly buffer?: string } | { readonly kernel: string };

/** What `cutescope inspect --json` prints, and the pictures. */
export interface Analysis extends PublicReport {
  svg(subject: Subject, options?: SvgOptions): string;
}

const index = v.pipe(v.number(), v.integer(), v.minValue(0));

const texts = v.optional(v.array(v.string()));
const textsByName = v.optional(v.record(v.string(), v.string()));

/** A notebook's cell has no types, and the engine would take its default for a wrong value, or fail far from it. */
const checked = v.object({
  text: v.string(),
  arch: v.optional(archSchema),
  language: v.optional(v.picklist(['cpp', 'python', 'notation'])),
  thread: v.optional(v.pipe(index, v.maxValue(1023))),
  block: v.optional(v.strictTuple([index, index, index])),
  entry: v.optional(v.string()),
  lets: textsByName,
  files: textsByName,
  args: texts,
  defines: texts,
  includes: texts,
  cutlass: v.optional(
    v.pipe(
      v.string(),
      v.check((path) => !!headersAt(path), 'it has no include/cute/tensor.hpp'),
    ),
  ),
});

function check(text: string, options: FileOptions): void {
  for (const issue of v.safeParse(checked, { ...options, text }).issues ?? [])
    throw new CuteError(`${v.getDotPath(issue)}: ${issue.message}`);
}

async function analysisOf(
  text: string,
  options: RunOptions,
  given: AnalysisOptions,
  include?: Include,
): Promise<Analysis> {
  const { thread, signal } = given;
  await Promise.all([loadFrontEnd({ text, options }), bankDrawing.load(), maps.load()]);
  const done = await inSlices(inspect(text, options, include), () => !signal?.aborted);
  if (!done) throw signal?.reason;
  const inspection = done.value;
  const report = inspection.report(thread);
  function draw(subject: Subject, view: SvgOptions): Exportable | string {
    if (typeof subject === 'string') {
      const binding = bindingNamed(report.bindings, subject, 'last');
      return binding ? drawValue(inspection, { ...view, binding: binding.id }) : noSuchValue(report, subject);
    }
    if (!v.is(v.object({}), subject)) return 'Give a value’s name, { kernel } or { line }.';
    if ('kernel' in subject) return drawMap(inspection, subject.kernel);
    const access = accessOnLine(inspection, subject.line, subject.file, subject.buffer);
    if (typeof access === 'string') return access;
    return access.space === 'shared' ? drawBanks(inspection, access) : drawThreads(inspection, access, view.page?.[0]);
  }
  return { ...publicReport(report), svg: (subject, view = {}) => svgOf(draw(subject, view), view) };
}

/** Runs a text of CuTe C++, CUDA, the DSL or plain notation. It reads no file: `options.files` has the includes. */
export async function analyse(text: string, options: AnalysisOptions = {}): Promise<Analysis> {
  check(text, options);
  return analysisOf(text, options, options);
}

/** Runs a file on disk with its project's includes, CUTLASS and cutescope.json, as the command does. */
export async function analyseFile(path: string, options: FileOptions = {}): Promise<Analysis> {
  check(path, options);
  const { includes, cutlass, ...own } = options;
  try {
    const source = openSource(path, readText(path), { includes, cutlass, options: own });
    return await analysisOf(source.text, source.options, options, source.include);
  } catch (error) {
    throw error instanceof ProjectError ? new CuteError(error.message) : error;
  }
}
