import { laneOf } from '../../algebra/lanes.ts';
import type { Setting } from '../../languages/python/compile/settings.ts';
import type { Run } from '../../machine/signals.ts';
import { assumptionOf, isOpen } from '../../machine/surroundings.ts';
import { generalRun } from '../../machine/threads/rerun.ts';
import type { Assumption, Launch } from '../../machine/trace.ts';
import { Comparisons, type Guesses, placeId } from '../search/comparisons.ts';
import { keyOf } from '../search/solve.ts';
import type { Session } from './session.ts';

// The program is run again with its settings changed. Where it lists a setting's values, as for a flag or for `choices`, each
// is a real run, and its launches stay. A number has too many, so a few are tried, only to learn whether the counts rest on it.

/** If not all runs fit, the verdict stays open whatever they show, and so they get only `stepsOfPart`. */
const MOST = { runs: 64, steps: 20_000, stepsOfPart: 4_000, reversals: 4 };

/** Each way in which a launch uses shared memory in any block, apart from a shift of all its threads by whole words. */
function* patternsOf({ inspected, block }: Launch): Run<string[]> {
  if (!inspected) return [];
  const { accesses, gaps, unfollowed } = (yield* generalRun(inspected, block)).trace;
  const shared = accesses.filter(({ pointer }) => pointer.buffer.space === 'shared');
  const patterns = shared.flatMap(({ span, op, bytes, instructions }) =>
    instructions.map(({ at, mask }) => {
      const first = laneOf(at, mask.first);
      const offsets: number[] = [first % 32];
      mask.forEach((lane) => offsets.push(lane, laneOf(at, lane) - first));
      return [placeId(span), op, bytes, offsets].join();
    }),
  );
  const open = [...shared.filter(({ unknown }) => unknown), ...gaps, ...unfollowed];
  return [...patterns, ...open.map(({ span }) => String(placeId(span)))];
}

/** Where there are options, the words of `sys.argv` only go to `argparse`. */
function openAmong({ source }: Session, settings: readonly Setting[]): Setting[] {
  const hasOptions = settings.some(({ name }) => name.startsWith('-'));
  return settings.filter(
    ({ name, surrounding }) => isOpen(surrounding, source.options) && !(hasOptions && name === 'sys.argv'),
  );
}

interface Variant {
  /** Undefined if the run failed, or did not read what was changed. */
  readonly launches: readonly Launch[] | undefined;
  /** Set if a check of the program's own ended it. */
  readonly isRefused: boolean;
  readonly settings: readonly Setting[];
  readonly undo: () => void;
}

class Variation {
  /** The settings that the counts may rest on. */
  readonly open = new Map<string, { readonly setting: Setting; readonly affects: Assumption['affects'] }>();
  /** The runs that numbers are varied in: each with the choices that it made, and the settings that it read. */
  readonly bases: { readonly changed: Guesses; readonly settings: readonly Setting[] }[] = [];
  private readonly patterns = new Set<string>();
  private readonly spent = { runs: 0, steps: 0 };
  /** What a run is expected to take. */
  private readonly cost: number;

  private readonly mostSteps: number;

  constructor(
    private readonly session: Session,
    settings: readonly Setting[],
  ) {
    const combinations = settings.reduce((product, { choices = [] }) => product * (1 + choices.length), 1);
    const runs = combinations * (1 + settings.flatMap(({ samples }) => samples).length) - 1;
    this.cost = session.steps;
    this.mostSteps = runs * this.cost <= MOST.steps ? MOST.steps : MOST.stepsOfPart;
  }

  private leaveOpen(setting: Setting, affects?: Assumption['affects']): void {
    this.open.set(setting.name, { setting, affects });
  }

  private get isSpent(): boolean {
    return this.spent.runs >= MOST.runs || this.spent.steps + this.cost > this.mostSteps;
  }

  private *run(changed: Guesses): Run<Variant> {
    const { cx } = this.session;
    const { m } = cx;
    const [{ length }, { steps }] = [m.trace.launches, m];
    const { undo, hasFailed, isRefused, settings } = yield* this.session.runAgain(changed);
    this.spent.runs++;
    this.spent.steps += m.steps - steps;
    const isRead = Object.keys(changed).every((name) => settings.some((setting) => setting.name === name));
    return {
      launches: hasFailed || !isRead ? undefined : m.trace.launches.slice(length),
      isRefused,
      settings: openAmong(this.session, settings),
      undo,
    };
  }

  /** Runs every combination of the listed values, those with the fewest changes first. */
  *choose(settings: readonly Setting[]): Run<void> {
    const pending: { changed: Guesses; setting: Setting }[] = [];
    const seen = new Set<string>();
    const extend = (from: Guesses, read: readonly Setting[]): void => {
      for (const setting of read.filter(({ name }) => !Object.hasOwn(from, name)))
        for (const text of setting.choices ?? []) {
          const changed = { ...from, [setting.name]: text };
          if (seen.size < seen.add(keyOf(changed)).size) pending.push({ changed, setting });
        }
    };
    extend({}, settings);
    this.bases.push({ changed: {}, settings });
    for (const { changed, setting } of pending) {
      const variant = this.isSpent ? undefined : yield* this.run(changed);
      if (!variant?.launches && !variant?.isRefused) this.leaveOpen(setting);
      for (const launch of variant?.launches ?? [])
        launch.settings = Object.entries(changed).map(([name, text]) => `${name} = ${text}`);
      if (!variant?.launches?.length) variant?.undo();
      if (variant?.launches && (variant.launches.length > 0 || Object.keys(changed).length === 1))
        this.bases.push({ changed, settings: variant.settings });
      if (variant) extend(changed, variant.settings);
    }
  }

  /** Tries other values, and those that reverse what the program compares them with. A default stands unless one shows that it matters. */
  *sample(setting: Setting, changed: Guesses): Run<void> {
    const { name, samples } = setting;
    const { m } = this.session.cx;
    if (this.open.has(name) && !this.open.get(name)?.affects) return;
    const texts = new Set(samples);
    for (const text of texts) {
      if (this.isSpent) return;
      if (this.patterns.size === 0) yield* this.isNews(m.trace.launches);
      const comparisons = new Comparisons();
      comparisons.addGuess({ name, text, isConstant: true, others: [] });
      m.onOperation = (op, a, b) => void (m.launch || comparisons.observe(m.span, op, a, b));
      const { launches, undo } = yield* this.run({ ...changed, [name]: text });
      m.onOperation = undefined;
      const matters = launches !== undefined && (yield* this.isNews(launches));
      undo();
      if (matters) return this.leaveOpen(setting);
      if (launches?.length) this.leaveOpen(setting, 'arguments');
      for (const { guesses } of comparisons.proposals())
        if (texts.size < samples.length + MOST.reversals && !/^0$|-/.test(guesses[name])) texts.add(guesses[name]);
    }
  }

  /** The first call takes note of the launches that stay. */
  private *isNews(launches: readonly Launch[]): Run<boolean> {
    const all: string[] = [];
    for (const launch of launches) all.push(...(yield* patternsOf(launch)));
    if (this.patterns.size === 0) for (const pattern of ['', ...all]) this.patterns.add(pattern);
    return all.some((pattern) => !this.patterns.has(pattern));
  }
}

/** Adds the launches that other settings lead to, and gives what the counts still take for granted. */
export function* varySettings(session: Session): Run<Assumption[]> {
  const { cx } = session;
  const read = openAmong(session, [...cx.settings.values()]);
  const variation = new Variation(session, read);
  yield* variation.choose(read);
  for (const { changed, settings } of variation.bases)
    for (const setting of settings.filter(({ choices }) => !choices)) yield* variation.sample(setting, changed);
  const groups = new Map<string, { settings: Setting[]; affects: Assumption['affects'] }>();
  // A flag seldom shapes a kernel, so flags are named last.
  const isFlag = ({ setting }: { setting: Setting }): number => Number(/^(True|False)$/.test(setting.text));
  for (const { setting, affects } of [...variation.open.values()].sort((a, b) => isFlag(a) - isFlag(b))) {
    const key = [setting.surrounding, affects].join();
    groups.set(key, { settings: [...(groups.get(key)?.settings ?? []), setting], affects });
  }
  return [...groups.values()].map(({ settings, affects }) => {
    const [{ surrounding, span }] = settings;
    const facts = { arch: cx.arch, main: '__main__', names: settings.map(({ name }) => name) };
    return { file: span.file, line: span.line, affects, ...assumptionOf(surrounding, 'the counts', facts) };
  });
}
