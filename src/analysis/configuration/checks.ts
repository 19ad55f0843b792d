import { count } from '../../algebra/format.ts';
import { FIRST_CLUSTERS, MOST_CLUSTER, PORTABLE_CLUSTER } from '../../atoms/capability.ts';
import { AUTO, type Configuration, type OperandFacts, type Verdict, isPaired } from './configuration.ts';
import { checkSharedMemory, checkStages } from './shared-memory.ts';

const WIDEST_ACCESS = 128;
const COOPERATIVE = ['TmaWarpSpecializedCooperative', 'CpAsyncWarpSpecializedCooperative'];

/** CUTLASS has neither clusters nor a choice of schedules before Hopper, or on SM120 and SM121. */
function isPlain(cc: number): boolean {
  return cc < FIRST_CLUSTERS || cc === 120 || cc === 121;
}

function checkCluster(configuration: Configuration): Verdict {
  const { cc, cluster } = configuration;
  const [x = 1, y = 1] = cluster;
  const inPairs = isPaired(configuration) && cc >= 100 && cc <= 103;
  const nearest = isPlain(cc) ? [1, 1, 1] : [inPairs ? x + (x % 2) : x, y, 1];
  const valid = nearest.join() === cluster.join();
  const blocks = x * y;
  return {
    check: 'cluster',
    valid,
    found: cluster.join('×'),
    limit: isPlain(cc)
      ? `1×1×1 on SM${cc}`
      : `three extents, the last of them 1${inPairs ? ' and the first even' : ''}`,
    nearest: valid ? undefined : nearest.join('×'),
    warning:
      valid && blocks > PORTABLE_CLUSTER
        ? `a cluster has at most ${PORTABLE_CLUSTER} blocks, or ${MOST_CLUSTER} if the kernel asks, and this one has ${blocks}`
        : undefined,
  };
}

function checkSchedule({
  cc,
  kernelSchedule = AUTO,
  epilogueSchedule = AUTO,
  tileScheduler = 'Default',
}: Configuration): Verdict {
  const names = (kernel: string, epilogue: string, scheduler: string = tileScheduler): string =>
    `kernel ${kernel}, epilogue ${epilogue}, tile scheduler ${scheduler}`;
  const found = names(kernelSchedule, epilogueSchedule);
  const verdict = (limit: string, nearest: string): Verdict => ({
    check: 'schedule',
    valid: nearest === found,
    found,
    limit,
    nearest: nearest === found ? undefined : nearest,
  });
  if (isPlain(cc)) return verdict(`only the defaults on SM${cc}`, names(AUTO, AUTO, 'Default'));
  if (cc !== 90) return verdict(`any on SM${cc}`, found);
  const limit = 'on SM90, both schedules auto or neither, and StreamK only with a cooperative kernel';
  if (tileScheduler === 'StreamK' && !COOPERATIVE.includes(kernelSchedule))
    return verdict(limit, names(COOPERATIVE[Number(kernelSchedule.startsWith('CpAsync'))], COOPERATIVE[0]));
  if (kernelSchedule === AUTO) return verdict(limit, names(AUTO, AUTO));
  const matching =
    kernelSchedule.startsWith('Tma') && kernelSchedule.includes('Cooperative')
      ? COOPERATIVE[0]
      : 'NoSmemWarpSpecialized';
  return verdict(limit, names(kernelSchedule, epilogueSchedule === AUTO ? matching : epilogueSchedule));
}

function checkAlignment({ name, bits, alignment, leading }: OperandFacts): Verdict {
  const widest = Math.max(1, Math.floor(WIDEST_ACCESS / bits));
  let best = widest;
  while (best > 1 && leading && leading.extent % best !== 0) best = Math.floor(best / 2);
  const chosen = alignment ?? best;
  const divides = !leading || leading.extent % chosen === 0;
  const valid = chosen <= widest && divides;
  const padded =
    chosen <= widest && leading ? `, or ${leading.mode} = ${Math.ceil(leading.extent / chosen) * chosen}` : '';
  return {
    check: `alignment of ${name}`,
    valid,
    found: count(chosen, 'element'),
    limit: `at most ${widest}${leading ? `, and a divisor of ${leading.mode} = ${leading.extent}` : ''}`,
    nearest: valid ? undefined : `${count(best, 'element')}${padded}`,
  };
}

/** The verdicts of CUTLASS's Python checks. `cc` must be one of `CAPABILITIES`. */
export function checkConfiguration(configuration: Configuration): Verdict[] {
  return [
    ...[checkSharedMemory, checkStages, checkCluster, checkSchedule].map((check) => check(configuration)),
    ...configuration.operands.map(checkAlignment),
  ];
}
