import { laneOf } from '../../algebra/lanes.ts';
import { ANY, type Setting } from '../../languages/python/compile/settings.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { assumptionOf, isOpen } from '../../machine/surroundings.ts';
import { generalRun } from '../../machine/threads/rerun.ts';
import type { Assumption, Launch } from '../../machine/trace.ts';
import { type Guesses, placeId } from '../search/comparisons.ts';
import { keyOf } from '../search/solve.ts';
import { type Session, isGuess } from './session.ts';

// The program is run again with its settings changed. Where it lists a setting's values, as for a flag or for `choices`, each
// is a real run, and its launches stay. A number or a word has too many, so it is made unknown, to learn whether the counts rest on it.

/** If not all runs fit, the verdict stays open whatever they show, and so they get only `stepsOfPart`. */
const MOST = { runs: 64, steps: 20_000, stepsOfPart: 4_000 };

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
function openAmong({ source, inputs }: Session, all: readonly Setting[]): Setting[] {
  // Beside guessed inputs, which are gaps already, a default is the better value.
  const isGuessing = inputs.some(isGuess);
  const settings = all.filter(({ surrounding }) => !isGuessing || surrounding !== 'defaults');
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
  readonly sites: ReadonlySet<Span>;
  readonly undo: () => void;
}

/** A run that settings without a list of values are varied in, with the choices that it made. */
interface Base extends Pick<Variant, 'settings' | 'sites'> {
  readonly changed: Guesses;
}

class Variation {
  /** The settings that the counts may rest on. */
  readonly open = new Map<string, { readonly setting: Setting; readonly affects: Assumption['affects'] }>();
  readonly bases: Base[] = [];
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
    const runs = combinations * (1 + Math.max(0, ...settings.map(({ samples }) => samples.length))) - 1;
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
    const { undo, hasFailed, isRefused, settings, sites } = yield* this.session.runAgain(changed);
    this.spent.runs++;
    this.spent.steps += m.steps - steps;
    const isRead = Object.keys(changed).every(
      (name) => changed[name] === ANY || settings.some((setting) => setting.name === name),
    );
    return {
      launches: hasFailed || !isRead ? undefined : m.trace.launches.slice(length),
      isRefused,
      settings: openAmong(this.session, settings),
      sites,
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
    this.bases.push({ changed: {}, settings, sites: this.session.cx.reachedSites });
    for (const { changed, setting } of pending) {
      const variant = this.isSpent ? undefined : yield* this.run(changed);
      if (!variant?.launches && !variant?.isRefused) this.leaveOpen(setting);
      for (const launch of variant?.launches ?? [])
        launch.settings = Object.entries(changed).map(([name, text]) => `${name} = ${text}`);
      if (!variant?.launches?.length) variant?.undo();
      if (variant?.launches && (variant.launches.length > 0 || Object.keys(changed).length === 1))
        this.bases.push({ ...variant, changed });
      if (variant) extend(changed, variant.settings);
    }
  }

  /** What the counts of a base may rest on once these settings change too: all of them, a kernel's arguments, or nothing. */
  private *effectOf(base: Base, changed: Guesses): Run<'all' | 'arguments' | 'none'> {
    if (this.isSpent) return 'all';
    if (this.patterns.size === 0) yield* this.isNews(this.session.cx.m.trace.launches);
    const { inputs } = this.session;
    const { length } = inputs;
    const { launches, isRefused, settings, sites, undo } = yield* this.run({ ...base.changed, ...changed });
    const isAny = Object.values(changed).includes(ANY);
    // What is not known may hide a launch, as when it picks the function to call, or lead to a further setting or a guess.
    const isHidden =
      inputs.slice(length).some(isGuess) ||
      (isAny && [...base.sites].some((site) => !sites.has(site))) ||
      settings.some(({ name }) => !base.settings.some((setting) => setting.name === name));
    const matters = launches ? isHidden || (yield* this.isNews(launches)) : isAny || !isRefused;
    undo();
    return matters ? 'all' : launches?.length ? 'arguments' : 'none';
  }

  /** A setting stands at its default only if the counts hold for any value of it, and of the others that stand. */
  *widen(base: Base): Run<void> {
    const isSettled = ({ name, choices }: Setting): boolean =>
      !!choices || (this.open.has(name) && !this.open.get(name)?.affects);
    const settings = base.settings.filter((setting) => !isSettled(setting));
    const unknown = settings.filter(({ samples }) => samples[0] === ANY);
    const anyOf = (some: readonly Setting[]): Guesses => Object.fromEntries(some.map(({ name }) => [name, ANY]));
    const together = unknown.length > 0 ? yield* this.effectOf(base, anyOf(unknown)) : 'none';
    const standing = together === 'all' ? [] : [...unknown];
    const note = (setting: Setting, effect: typeof together): void => {
      if (effect !== 'none' && !isSettled(setting)) this.leaveOpen(setting, effect === 'all' ? undefined : effect);
    };
    for (const setting of unknown) {
      const isAnswered = together !== 'all' || unknown.length === 1;
      const effect = isAnswered ? together : yield* this.effectOf(base, anyOf([...standing, setting]));
      if (!isAnswered && effect !== 'all') standing.push(setting);
      note(setting, effect);
    }
    for (const setting of settings.filter((each) => !unknown.includes(each)))
      for (const text of setting.samples)
        if (!isSettled(setting)) note(setting, yield* this.effectOf(base, { [setting.name]: text }));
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
  for (const base of variation.bases) yield* variation.widen(base);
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
