import { count } from '../../algebra/format.ts';
import { FIRST_MULTISTAGE, mostSharedBytes } from '../../atoms/capability.ts';
import type { Dim3 } from '../../machine/report.ts';
import { type Configuration, type Verdict, isPaired } from './configuration.ts';

/** What CUTLASS allows for each stage's barriers. */
const BARRIER_BYTES = 32;
/** The architectures whose collective builders can choose the number of stages. */
const AUTOMATIC = [90, 100, 101, 103];
const SMALLEST_EXTENT = 8;

export interface SharedUse {
  readonly perStage: number;
  /** Where CUTLASS chooses the count, that of the most stages that fit. */
  readonly total: number;
  readonly limit: number;
  readonly mostStages: number;
}

export function sharedUse(configuration: Configuration): SharedUse {
  const { cc, tile, tileOf, cluster, operands, stages, spareBytes = 0 } = configuration;
  const [m, n, k] = tile.map((extent, i) => (tileOf === 'block' ? extent : Math.floor(extent / (cluster[i] ?? 1))));
  const rows = tileOf === 'block' && isPaired(configuration) ? Math.floor(m / 2) : m;
  const perStage =
    Math.floor((operands[0].bits * rows * k) / 8) +
    Math.floor((operands[1].bits * n * k) / 8) +
    BARRIER_BYTES +
    spareBytes;
  const limit = mostSharedBytes(cc) ?? NaN;
  const mostStages = Math.floor(limit / perStage);
  return { perStage, total: perStage * (stages > 0 ? stages : mostStages), limit, mostStages };
}

function isAutomatic({ cc, stages }: Configuration): boolean {
  return stages === 0 && AUTOMATIC.includes(cc);
}

/** Halves the tile until the stages fit: K first, since that leaves the bytes per flop as they are. */
function fittingTile(configuration: Configuration): Dim3 | undefined {
  const tile: [number, number, number] = [...configuration.tile];
  for (;;) {
    if (sharedUse({ ...configuration, tile }).mostStages >= configuration.stages) return tile;
    const mode = tile[2] > 4 * SMALLEST_EXTENT ? 2 : tile.indexOf(Math.max(...tile));
    if (tile[mode] <= SMALLEST_EXTENT) return undefined;
    tile[mode] = Math.ceil(tile[mode] / 2);
  }
}

/** The nearest stage count that the architecture has, and a smaller tile where even that does not fit. */
function nearestFit(configuration: Configuration): string {
  const { cc, stages } = configuration;
  const { mostStages } = sharedUse(configuration);
  const fewest = cc < FIRST_MULTISTAGE ? 2 : 1;
  const nearest = cc < FIRST_MULTISTAGE ? 2 : Math.max(1, Math.min(stages, mostStages));
  const kept = cc < FIRST_MULTISTAGE ? 2 : Math.max(1, stages);
  const tile = mostStages < kept && fittingTile({ ...configuration, stages: kept });
  const choices = [
    mostStages >= fewest && count(nearest, 'stage'),
    tile && `${count(kept, 'stage')} of a ${tile.join('×')} tile`,
  ];
  return choices.filter(Boolean).join(', or ') || 'a smaller tile';
}

export function checkStages(configuration: Configuration): Verdict {
  const { cc, stages } = configuration;
  const isOld = cc < FIRST_MULTISTAGE;
  const valid = isAutomatic(configuration) || (isOld ? stages === 2 : stages > 0);
  return {
    check: 'stages',
    valid,
    found: stages === 0 ? 'auto' : String(stages),
    limit: isOld ? `exactly 2 on SM${cc}` : `at least 1${AUTOMATIC.includes(cc) ? ', or auto' : ''}`,
    nearest: valid ? undefined : nearestFit(configuration),
  };
}

export function checkSharedMemory(configuration: Configuration): Verdict {
  const { cc, stages, tile } = configuration;
  const { perStage, total, limit, mostStages } = sharedUse(configuration);
  const own = sharedUse({ ...configuration, tileOf: 'block' });
  const valid = total <= limit;
  const alone = `if each block has the whole ${tile.join('×')} tile, as in an SM90 kernel, a stage takes ${own.perStage} bytes`;
  const warning =
    mostStages === 0 && stages === 0
      ? 'not even one stage fits'
      : valid && cc === 90 && own.total > limit
        ? `CUTLASS's check divides the tile by the cluster; ${alone}, and only ${own.mostStages} fit`
        : undefined;
  return {
    check: 'shared memory',
    valid,
    found: `${perStage} bytes per stage, ${total} in ${count(total / perStage, 'stage')}${own.perStage > perStage ? ` (each block's share of the tile; the whole takes ${own.perStage} and ${own.total})` : ''}`,
    limit: `${limit} bytes on SM${cc}, which holds ${count(mostStages, 'stage')}`,
    nearest: valid ? undefined : nearestFit(configuration),
    warning,
  };
}
