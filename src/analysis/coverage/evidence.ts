import type { Dim3 } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import {
  type Access,
  type CallPath,
  type Gap,
  type Instruction,
  type Rerun,
  type Trace,
  type Unfollowed,
  isAfterSkip,
} from '../../machine/trace.ts';
import type { Cause, CauseKind } from '../../tensor/cause.ts';
import { type Merged, mergedCosts } from '../access/merging.ts';
import type { Unknowns } from '../access/unknowns.ts';
import { Judge, type Verdict, isWorse } from '../access/verdict.ts';
import { Sites, isShared } from './sites.ts';

/** A place that may cost more than its count says, in rounds or blocks that were not run. */
export interface Doubt {
  readonly span: Span;
  readonly path: CallPath;
  /** As the rerun saw it. Absent where it could not follow the code. */
  readonly access?: Access;
  /** What it may cost. Absent if its addresses are not known. */
  readonly bound?: Verdict;
  /** Why they are not. */
  readonly cause?: Cause;
}

export const isSamePlace = (a: Doubt, b: Doubt): boolean => a.span === b.span && a.path === b.path;

const isConflict = (verdict: Verdict | undefined): verdict is Verdict =>
  !!verdict && verdict.wavefronts > verdict.ideal;
const mayBeShared = ({ pointer, kind }: Gap): boolean =>
  (pointer?.buffer.space ?? kind?.space ?? 'shared') === 'shared';

/** Whether an instruction ran only because skipped rounds left its condition unknown. */
const restsOnSkip = ({ uncertainty }: Instruction): boolean => uncertainty?.kind === 'rounds';

/** The algebra keeps no cause, so an address that it has lost may be one of skipped rounds too. */
const MAY_BE_SKIPPED: ReadonlySet<CauseKind> = new Set(['rounds', 'other']);

/** What is known of the shared accesses of one launch, and what a rerun adds to that. It changes the trace. */
export class Evidence {
  private readonly sites: Sites;
  private readonly judge = new Judge();
  private vectors: { readonly trace: Trace; readonly merged: ReadonlyMap<Access, Merged> } | undefined;

  constructor(
    private readonly trace: Trace,
    private readonly kernel: CallPath,
    private readonly unknowns: Unknowns,
  ) {
    this.sites = new Sites(trace, kernel);
    for (const access of this.sites.accesses) {
      // A conflict that may be of our own making is taken out. It comes back as a doubt.
      if (isConflict(this.costOf(access, access.instructions.filter(restsOnSkip))))
        access.instructions.splice(0, Infinity, ...access.instructions.filter((one) => !restsOnSkip(one)));
      if (access.condition?.kind === 'rounds') access.condition = undefined;
    }
  }

  get accesses(): Access[] {
    return this.sites.accesses;
  }

  private costOf(access: Access | undefined, instructions = access?.instructions): Verdict | undefined {
    return access && instructions && this.judge.verdict(access, 'shared', instructions);
  }

  /** The vectors of a rerun. Only one that knows no arguments shows what the compiler can prove. */
  private vectorsOf(trace: Trace): ReadonlyMap<Access, Merged> {
    if (this.vectors?.trace !== trace)
      this.vectors = {
        trace,
        merged: mergedCosts(this.judge, trace.accesses.filter(isShared), this.unknowns.excerpts),
      };
    return this.vectors.merged;
  }

  /** Whether an access that no real run has met is free of conflicts, as it is written or once it is merged. */
  private isHarmless(trace: Trace, access: Access): boolean {
    const bound = this.costOf(access);
    return !!bound && (!isConflict(bound) || !isConflict(this.vectorsOf(trace).get(access) ?? bound));
  }

  private knownCost({ access }: Doubt): Verdict | undefined {
    return this.costOf(access && this.sites.find(access));
  }

  isUnknown({ access }: Doubt): boolean {
    return !!(access && this.sites.find(access)?.unknown);
  }

  /** `isThorough` keeps open a conflict that may be worse somewhere by an amount that is not known. */
  isOpen(doubt: Doubt, isThorough: boolean): boolean {
    if (doubt.access ? this.isUnknown(doubt) : this.isKnownGap(doubt)) return false;
    const known = this.knownCost(doubt);
    return !isConflict(known) || (doubt.bound ? isWorse(doubt.bound, known) : isThorough);
  }

  /** Whether an access's addresses are lost for a reason that no rerun can end. */
  private isLost(access: Access | undefined): boolean {
    return !!access?.unknown && !MAY_BE_SKIPPED.has(this.unknowns.causeFor(access).kind);
  }

  private isKnownGap({ span }: Pick<Gap, 'span'>): boolean {
    const { gaps, unfollowed } = this.trace;
    const isHere = (gap: Unfollowed): boolean =>
      gap.span === span && gap.path.launch === this.kernel.launch && gap.cause.kind !== 'rounds';
    return gaps.some(isHere) || unfollowed.some(isHere);
  }

  /** `seesAll` says that the run should have met every access of the first run. */
  doubtsOf({ trace, isWhole }: Rerun, seesAll: boolean): Doubt[] {
    const { sites, kernel } = this;
    const accesses = trace.accesses.filter(isShared);
    const doubts = accesses.flatMap((access): Doubt[] => {
      const own = sites.find(access);
      const doubt = { span: access.span, path: sites.pathOf(access.path), access };
      const cause = access.unknown ?? access.unknownLater;
      if (this.isLost(own)) return [];
      if (cause || access.lacksFrom !== undefined) return [{ ...doubt, cause }];
      const [bound, known] = [this.costOf(access), this.costOf(own)];
      if (!isConflict(bound) || (known ? !isWorse(bound, known) : this.isHarmless(trace, access))) return [];
      // A cp.async whose source is not known is counted by its destination alone, so it is compared with the like.
      const isBlind = access.op === 'cp.async' && access.instructions[bound.instruction].sources === undefined;
      const blind =
        isBlind &&
        this.costOf(
          own,
          own?.instructions.map((one) => ({ ...one, sources: undefined })),
        );
      return blind && !isWorse(bound, blind) ? [] : [{ ...doubt, bound }];
    });
    for (const gap of [...trace.gaps.filter(mayBeShared), ...trace.unfollowed]) {
      const doubt = { span: gap.span, path: sites.pathOf(gap.path), cause: gap.cause };
      if (!this.isKnownGap(gap) && !doubts.some((other) => isSamePlace(doubt, other))) doubts.push(doubt);
    }
    if (!isWhole && kernel.launch) doubts.push({ span: kernel.launch.span, path: kernel });
    else if (seesAll) {
      const met = new Set(accesses.map((access) => sites.find(access)));
      const isSure = ({ rerun, uncertain }: Instruction): boolean => !rerun && !uncertain;
      const gone = sites.accesses.filter((own) => !met.has(own) && own.instructions.some(isSure));
      doubts.push(...gone.map((access) => ({ span: access.span, path: access.path, access })));
    }
    return doubts;
  }

  /** Whether skipped rounds have left an access without a count. */
  get isWanting(): boolean {
    return this.sites.accesses.some((access) =>
      access.unknown ? !this.isLost(access) : access.instructions.length === 0,
    );
  }

  /** Whether a run has accesses that no other has met. */
  isNews({ trace }: Rerun): boolean {
    return trace.accesses.some((access) => isShared(access) && !this.sites.find(access));
  }

  /** Takes over what a real block was seen to do, where that is new or worse. */
  adopt({ trace, isWhole }: Rerun, block: Dim3): void {
    const { sites } = this;
    const isShown = isWhole && block === this.kernel.launch?.block;
    sites.nextRun();
    for (const access of trace.accesses.filter(isShared)) {
      const real = access.instructions.filter((one) => !isAfterSkip(one.round) && !restsOnSkip(one));
      const [own, cost] = [sites.find(access), this.costOf(access, real)];
      const known = this.costOf(own);
      if (access.unknown && access.unknown.kind !== 'rounds' && (!isShown || access.unknown.kind !== 'other'))
        sites.add(access, [], block).unknown ??= access.unknown;
      const regains = isShown && !access.unknown && !!own?.unknown && !this.isLost(own);
      if (!cost || (known && !regains && !isWorse(cost, known))) continue;
      const added = sites.add(access, real, block);
      if (regains) added.unknown = undefined;
      if (real[cost.instruction].uncertain) added.condition ??= access.condition;
    }
    const isReal = (gap: Unfollowed): boolean =>
      !isAfterSkip(gap.round) && gap.cause.kind !== 'rounds' && !this.isKnownGap(gap);
    const moved = <T extends Unfollowed>(gap: T): T => ({ ...gap, path: sites.pathOf(gap.path) });
    const [gaps, unfollowed] = [trace.gaps.filter(mayBeShared).filter(isReal), trace.unfollowed.filter(isReal)];
    this.trace.gaps.push(...gaps.map(moved));
    this.trace.unfollowed.push(...unfollowed.map(moved));
  }

  /** Lists the accesses that no real run reached, and that have no conflict whichever threads take part. */
  addHarmless({ trace }: Rerun): void {
    this.sites.nextRun();
    for (const access of trace.accesses.filter(isShared)) {
      const own = this.sites.find(access);
      if (
        access.lacksFrom === undefined &&
        !own?.instructions.length &&
        !own?.unknown &&
        this.isHarmless(trace, access)
      )
        this.sites.add(access, access.instructions, 'any');
    }
  }

  /** The conflicts of a run that no real one has met, and for which it is known which threads take part. */
  unmetConflicts({ trace }: Rerun): Access[] {
    return trace.accesses.filter(
      (access) =>
        isShared(access) &&
        access.lacksFrom === undefined &&
        !access.condition &&
        !this.sites.find(access) &&
        !this.isHarmless(trace, access),
    );
  }

  /** Lists the conflicts that other values of the guessed arguments lead to. The general run knows what is merged. */
  addPossible(run: Rerun, general: Rerun): void {
    const places = new Set(this.unmetConflicts(general).map(({ span }) => span));
    this.sites.nextRun();
    for (const access of run.trace.accesses.filter((each) => isShared(each) && places.has(each.span))) {
      const real = access.instructions.filter((one) => !isAfterSkip(one.round) && !restsOnSkip(one));
      if (!this.sites.find(access) && !access.condition && isConflict(this.costOf(access, real)))
        this.sites.add(access, real, 'any').needsOtherArguments = true;
    }
  }

  /** Takes what a run shows that knows no more than the compiler: what is merged, and which addresses the arguments decide. */
  noteGeneral({ trace }: Rerun): void {
    for (const access of trace.accesses.filter(isShared)) {
      const own = this.sites.find(access);
      if (own && (access.unknown ?? access.unknownLater)) own.restsOnArguments = true;
    }
    for (const access of this.sites.accesses) access.widestVector = access.bytes;
    for (const [access, { bytes }] of this.vectorsOf(trace)) {
      const own = this.sites.find(access);
      if (own) own.widestVector = bytes;
    }
  }

  /** Takes out what the first run recorded only because it skipped rounds. Whatever of it still stands is a doubt. */
  tidy(): void {
    const { sites, trace, kernel } = this;
    for (const access of sites.accesses) if (access.instructions.length === 0 && !access.unknown) sites.remove(access);
    const isOurs = (gap: Gap): boolean =>
      gap.path.launch === kernel.launch && gap.cause.kind === 'rounds' && mayBeShared(gap);
    trace.gaps.splice(0, Infinity, ...trace.gaps.filter((gap) => !isOurs(gap)));
    trace.unfollowed.splice(0, Infinity, ...trace.unfollowed.filter((gap) => !isOurs(gap)));
  }
}
