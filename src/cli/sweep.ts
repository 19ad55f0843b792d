import { SweepError, type SweepRow, settingsOf } from '../analysis/fix/setting.ts';
import { inspectNow } from '../service/inspection.ts';
import { aligned } from './columns.ts';
import { EXIT, UsageError } from './command.ts';
import type { Source } from './source.ts';

function table(rows: readonly SweepRow[]): string {
  const head = [
    ...Object.keys(rows[0].setting),
    'kernel',
    'wavefronts',
    'ideal',
    'conflicts',
    'shared bytes',
    'blocks/SM',
    '',
  ];
  const cells = rows.map(({ setting, counts, verdict, remark }) => {
    const numbers = [counts?.wavefronts, counts?.ideal, counts?.conflicts, counts?.sharedBytes, counts?.blocks];
    return [
      ...Object.values(setting),
      counts?.kernel ?? '',
      ...numbers.map((n) => String(n ?? '?')),
      remark ? `${verdict}, ${remark}` : verdict,
    ];
  });
  return `${aligned([head, ...cells]).join('\n')}\n\nWavefronts are those of each kernel's worst shared access. Blocks per SM leave registers out.\n`;
}

/** Exits as `banks` would for the worst of the settings. */
export function sweep({ text, options, include }: Source, axes: readonly string[], asJson: boolean): number {
  let rows: SweepRow[];
  try {
    const [settings, inspection] = [settingsOf(axes), inspectNow(text, options, include)];
    rows = settings.flatMap((setting) => inspection.sweep(setting));
  } catch (error) {
    throw error instanceof SweepError ? new UsageError(`--sweep: ${error.message}`) : error;
  }
  process.stdout.write(asJson ? `${JSON.stringify({ version: 1, sweep: rows }, null, 2)}\n` : table(rows));
  if (rows.some(({ verdict }) => verdict === 'conflicts' || verdict === 'error')) return EXIT.finding;
  return rows.every(({ verdict }) => verdict === 'clean') ? EXIT.fine : EXIT.incomplete;
}
