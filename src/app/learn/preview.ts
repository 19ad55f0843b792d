import { greatest } from 'd3';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { Compared } from '../../analysis/explain/comparison/verdicts.ts';
import type { Derivation } from '../../analysis/explain/derivation/derivation.ts';
import type { KernelMap } from '../../analysis/map/map.ts';
import type { Binding, RunOptions } from '../../machine/report.ts';
import type { Run } from '../../workers/client.ts';
import { priority } from '../../service/accesses.ts';
import type { Example } from './lesson.ts';

/** All that a lesson shows of one run. */
export interface Preview {
  readonly report: AnalysedReport;
  /** The values that were asked for, as far as the run has them. */
  readonly values: readonly Compared[];
  readonly map?: KernelMap;
  readonly derivation?: Derivation;
  readonly banks?: { readonly access: AccessSummary; readonly picture: BankPicture };
}

export type Wanted = Pick<Example, 'view' | 'show' | 'tab'>;

export type RunPreview = (text: string, wanted: Wanted, options?: RunOptions) => Promise<Preview>;

function chosen(bindings: readonly Binding[], names: readonly string[]): Binding[] {
  if (names.length === 0) return bindings.slice(-1);
  return names.flatMap((name) => bindings.findLast((binding) => binding.name === name) ?? []);
}

export async function previewOf(
  run: Pick<Run, 'report' | 'picture' | 'banks' | 'derive' | 'map'>,
  { view, show, tab }: Wanted,
): Promise<Preview> {
  const report = await run.report(0);
  if (!report) throw new Error('The run was cancelled.');
  const bindings = chosen(report.bindings, show);
  const values = await Promise.all(
    bindings.map(async (summary) => {
      const picture = summary.drawable ? await run.picture({ binding: summary.id, tab }) : null;
      return { name: summary.name, summary, picture: picture ?? undefined };
    }),
  );
  const needsSteps = (view === 'steps' || view === 'operation') && bindings.length > 0;
  const derivation = needsSteps ? await run.derive({ binding: bindings[0].id }) : null;
  const access =
    view === 'banks'
      ? greatest(
          report.accesses.filter(({ space }) => space === 'shared'),
          priority,
        )
      : undefined;
  const picture = access && (await run.banks({ access: access.id }));
  const map = view === 'map' && report.launches.length > 0 ? await run.map(report.launches.length - 1) : null;
  return {
    report,
    values,
    map: map ?? undefined,
    derivation: derivation ?? undefined,
    banks: picture ? { access, picture } : undefined,
  };
}
