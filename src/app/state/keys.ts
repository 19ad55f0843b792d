import { greatest } from 'd3';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { Binding, Report } from '../../machine/report.ts';
import { isUnnamed } from '../../service/choice.ts';
import type { AccessKey, ValueKey } from './workspace.ts';

// The keys by which a workspace finds a value or an access again after an edit.

function callPath({ callers }: Pick<Binding, 'callers'>): string {
  return callers.map((caller) => caller.name).join('>');
}

function isValue(binding: Binding, key: ValueKey): boolean {
  const { name, scope, launch } = binding;
  return name === key.name && scope === key.scope && launch === key.launch && callPath(binding) === key.calls;
}

export function keyOf(report: Report, binding: Binding): ValueKey {
  const { name, scope, launch } = binding;
  const key = { name, scope, launch, calls: callPath(binding) };
  const nth = report.bindings.slice(0, binding.id).filter((other) => isValue(other, key)).length;
  return isUnnamed(binding) ? { ...key, nth, line: binding.line } : { ...key, nth };
}

export function resolve(report: Report, key: ValueKey): Binding | undefined {
  const exact = report.bindings.filter((binding) => isValue(binding, key));
  const matchScore = (binding: Binding): number =>
    4 * Number(binding.scope === key.scope) + 2 * Number(binding.launch === key.launch) + Number(binding.drawable);
  return (
    exact[key.nth ?? 0] ??
    exact.at(-1) ??
    greatest(
      report.bindings.filter((binding) => binding.name === key.name),
      matchScore,
    ) ??
    report.bindings.find((binding) => isUnnamed(binding) && binding.line === key.line)
  );
}

function isAccess(access: AccessSummary, key: Omit<AccessKey, 'nth'>): boolean {
  const { op, buffer, launch } = access;
  return op === key.op && buffer === key.buffer && launch === key.launch && callPath(access) === key.calls;
}

export function accessKey(report: AnalysedReport, access: AccessSummary): AccessKey {
  const key = { op: access.op, buffer: access.buffer, launch: access.launch, calls: callPath(access) };
  return { ...key, nth: report.accesses.slice(0, access.id).filter((other) => isAccess(other, key)).length };
}

export function resolveAccess(report: AnalysedReport, key: AccessKey): AccessSummary | undefined {
  return report.accesses.filter((access) => isAccess(access, key))[key.nth];
}
