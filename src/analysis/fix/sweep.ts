import { DEFAULT_FILES } from '../../entries/run.ts';
import type { Outcome } from '../../machine/outcome.ts';
import { type AnalysedReport, costOf, isConflict } from '../access/summary.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { lineStarts, replace } from './edits.ts';
import type { Edit } from './fix.ts';
import { blocksPerSm, footprintsOf } from './footprint.ts';
import { capabilityOf, programOf } from './program.ts';
import { type Setting, SweepError, type SweepRow } from './setting.ts';
import { unbraced } from './sizes.ts';
import type { Program } from './subject.ts';
import { distinct, withEdits } from './trials.ts';

// A sweep runs a program with other values for its inputs, macros, constants and template arguments.

/** The values of `#define NAME …`, and in Python those of `NAME = …` and of a parameter's default. */
function writtenValues({ source, python }: Program, name: string, value: string): Edit[] {
  const patterns = python
    ? [
        `^[ \\t]*(?:self\\.)?${name}[ \\t]*(?::[^=\\n]+)?=(?!=)[ \\t]*([^#\\r\\n]*[^#\\s,(\\[])(?=[ \\t]*(?:[#,]|$))`,
        `[(,][ \\t]*${name}[ \\t]*(?::[^=,\\n]+)?=[ \\t]*(\\d+)`,
      ]
    : [`^[ \\t]*#[ \\t]*define[ \\t]+${name}[ \\t]+(\\S.*?)(?=[ \\t]*(?://|/\\*|$))`];
  return [...source.texts].flatMap(([file, text]) => {
    const found = patterns.flatMap((pattern) => [...text.matchAll(new RegExp(pattern, 'gm'))]);
    const starts = found.length > 0 ? lineStarts(text) : [];
    return found.map(({ index, 0: all, 1: old }) => {
      const end = index + all.length;
      const line = starts.findLastIndex((start) => start < end) + 1;
      const endColumn = end - starts[line - 1] + 1;
      return replace({ file, line, column: endColumn - old.length, endLine: line, endColumn }, value);
    });
  });
}

/** The initialisers of constants, and the template arguments that do not just hand the name on. */
function declaredValues({ names, source }: Program, name: string, value: string): Edit[] {
  const nodes = names.declarations.flatMap(({ name: own, role, scope, variable, value: given }) => {
    const isConstant =
      role === 'enumerator' || variable?.type.kind === 'const' || variable?.specifiers.includes('constexpr');
    if (own !== name) return [];
    if (role !== 'template parameter') return isConstant && given ? [unbraced(given)] : [];
    const position = (scope && 'template' in scope && scope.template?.findIndex((param) => param.name === name)) || 0;
    const mentions = scope && 'name' in scope ? names.mentionsOf(scope.name ?? '') : [];
    return [given, ...mentions.map(({ args }) => args?.at(position))].filter((node) => node !== undefined);
  });
  const isOwn = (node: (typeof nodes)[number]): boolean =>
    !names.mentionedBy(node).has(name) && !source.tokensIn(node.span).some(({ text }) => text === name);
  return nodes.filter(isOwn).map(({ span }) => replace(span, value));
}

function withSetting(outcome: Outcome, runnable: Runnable, setting: Setting): Runnable {
  const program = programOf(outcome, runnable);
  let { lets = {}, defines = [] } = runnable.options;
  const edits: Edit[] = [];
  for (const [name, value] of Object.entries(setting)) {
    const isInput = outcome.inputs.some((input) => input.name === name);
    const own =
      isInput || !/^\w+$/.test(name)
        ? []
        : [...writtenValues(program, name, value), ...declaredValues(program, name, value)];
    const others = defines.filter((define) => define.split('=')[0] !== name);
    const isTested =
      /^\w+$/.test(name) &&
      [...program.source.texts.values()].some((text) =>
        new RegExp(`^\\s*#\\s*(if|elif).*\\b${name}\\b`, 'm').test(text),
      );
    if (isInput) lets = { ...lets, [name]: value };
    else if (others.length < defines.length || (own.length === 0 && isTested))
      defines = [...others, `${name}=${value}`];
    else if (own.length === 0)
      throw new SweepError(`the program has no input, macro, constant or template parameter \`${name}\``);
    edits.push(...own);
  }
  const { options } = runnable;
  return withEdits(
    { ...runnable, options: { ...options, lets, defines } },
    distinct(edits),
    options.file ?? DEFAULT_FILES[outcome.language],
  );
}

/** One row for each kernel that uses shared memory, or a single one that says why there is none. */
export function sweepRows(
  outcome: Outcome,
  runnable: Runnable,
  setting: Setting,
  inspect: (program: Runnable) => { readonly outcome: Outcome; report(): AnalysedReport },
): SweepRow[] {
  const inspection = inspect(withSetting(outcome, runnable, setting));
  const [{ accesses, diagnostics, verdict, gaps, arch }, { trace }] = [inspection.report(), inspection.outcome];
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) return [{ setting, verdict: 'error', remark: `line ${error.line}: ${error.message}` }];
  const footprints = footprintsOf(trace);
  const remark = gaps.length > 0 ? `line ${gaps[0].line}: ${gaps[0].reason}` : undefined;
  // A value may also make the block too large for an SM, or an index leave its array.
  const warning = diagnostics.find(
    ({ severity, code, message }) =>
      severity === 'warning' && code !== 'bank-conflict' && !message.includes('poor coalescing:'),
  );
  const caveat = warning && `line ${warning.line}: ${warning.message}`;
  const rows = trace.launches.flatMap((launch): SweepRow[] => {
    const own = accesses.filter((access) => access.launch === launch.index && access.space === 'shared');
    const [worst] = own
      .flatMap((access) => costOf(access) ?? [])
      .sort((a, b) => b.wavefronts / b.ideal - a.wavefronts / a.ideal || b.wavefronts - a.wavefronts);
    if (!worst) return [];
    const [conflicts, { total: sharedBytes }] = [own.filter(isConflict).length, footprints[launch.index]];
    const blocks = blocksPerSm(capabilityOf({ arch }), launch, sharedBytes);
    const counts = {
      kernel: launch.kernel,
      wavefronts: worst.wavefronts,
      ideal: worst.ideal,
      conflicts,
      sharedBytes,
      blocks,
    };
    return [
      {
        setting,
        counts,
        verdict: conflicts > 0 ? 'conflicts' : remark ? 'incomplete' : 'clean',
        remark: (conflicts > 0 ? undefined : remark) ?? caveat,
      },
    ];
  });
  const unique = [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
  return unique.length > 0
    ? unique
    : [{ setting, verdict, remark: remark ?? caveat ?? 'no shared access was counted' }];
}
