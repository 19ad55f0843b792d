import type { Place } from './places.ts';
import type { End, Step } from './steps.ts';

// Joins the steps of a launch into a graph with no cycles.

export interface Vertex {
  /** Absent for an MMA. */
  place?: Place;
  readonly mma?: Step['mma'];
  /** When it was first used. */
  readonly time: number;
  /** Its uses, the writes first. */
  readonly ends: End[];
}

export interface Arc {
  readonly from: Vertex;
  readonly to: Vertex;
  readonly uses: { readonly step: Step; readonly ends: readonly End[] }[];
}

const elementsOf = ({ place }: Vertex): number => (place?.extents.length ? place.extents.reduce((a, b) => a * b) : NaN);

const timeOf = ({ uses }: Arc): number => Math.min(...uses.map(({ step }) => step.time));

export class Graph {
  vertices: Vertex[] = [];
  arcs: Arc[] = [];

  /** The stores whose source is still to be found. */
  private stores: readonly { readonly step: Step; readonly to: Vertex }[];

  constructor(readonly steps: readonly Step[]) {
    this.stores = this.steps.flatMap((step) => this.add(step));
    this.passOverCopies();
  }

  arcsOf(step: Step): Arc[] {
    return this.arcs.filter(({ uses }) => uses.some((use) => use.step === step));
  }

  /** The vertex of registers that a sum is about to go into. One that a step fills later is another. */
  accumulator(place: Place, origins: readonly Vertex[]): Vertex {
    const time = Math.max(...origins.map((from) => from.time));
    const isOwn = (vertex: Vertex): boolean =>
      vertex.place?.key === place.key && this.into(vertex).every(({ uses }) => uses.some(({ step }) => step.mma));
    return this.vertices.find(isOwn) ?? this.create({ place, time });
  }

  /** Notes that one was computed from the other. What only rescales an MMA's sums, or is its operand, is left out. */
  infer(from: Vertex, to: Vertex): void {
    const mma = this.into(to).find((arc) => arc.from.mma)?.from;
    const saysNothing = mma && (this.mmasBefore(from) || this.into(mma).some((arc) => arc.from === from));
    if (from !== to && !saysNothing && !this.mustPrecede(to, from)) this.join(from, to);
  }

  /** Whether one leads to the other, even once each array that is written back on the way has a second vertex. */
  mustPrecede(start: Vertex, goal: Vertex): boolean {
    for (let arc; (arc = this.writeBack(start, goal));) this.split(arc.to, timeOf(arc));
    return this.reaches(start, goal);
  }

  /** On a way between two vertices, a store to an array that the way has to leave by an earlier load. */
  private writeBack(start: Vertex, goal: Vertex): Arc | undefined {
    if (!this.reaches(start, goal)) return undefined;
    const leads = (from: Vertex, to: Vertex): boolean => from === to || this.reaches(from, to);
    return this.arcs.find(
      (arc) =>
        (arc.to.place?.space ?? 'register') !== 'register' &&
        arc.from !== arc.to &&
        arc.uses.length > 0 &&
        leads(start, arc.from) &&
        this.outOf(arc.to).some((load) => timeOf(load) < timeOf(arc) && leads(load.to, goal)),
    );
  }

  /** Gives the uses of a vertex from that time on to a new one. */
  split(vertex: Vertex, time: number): Vertex {
    const later = this.create({ place: vertex.place, time });
    const moved = (each: Vertex): Vertex => (each === vertex ? later : each);
    for (const arc of this.arcs.filter(({ from, to }) => from === vertex || to === vertex)) {
      const uses = arc.uses.filter(({ step }) => step.time >= time);
      if (uses.length === 0) continue;
      arc.uses.splice(0, Infinity, ...arc.uses.filter((use) => !uses.includes(use)));
      if (arc.uses.length === 0) this.arcs = this.arcs.filter((each) => each !== arc);
      this.join(moved(arc.from), moved(arc.to), ...uses);
    }
    const ends = this.steps.flatMap((step) => (step.time >= time ? [...step.from, ...step.to] : []));
    later.ends.push(...vertex.ends.filter((end) => ends.includes(end)));
    vertex.ends.splice(0, Infinity, ...vertex.ends.filter((end) => !ends.includes(end)));
    this.stores = this.stores.map((store) => (store.step.time >= time ? { ...store, to: moved(store.to) } : store));
    return later;
  }

  /** Gives a store that names no registers the origins of its value. */
  storeFrom(step: Step, origins: readonly Vertex[]): void {
    for (const store of this.stores.filter((each) => each.step === step)) {
      const to = origins.some((from) => this.reaches(store.to, from)) ? this.split(store.to, step.time) : store.to;
      const [first = to, ...others] = origins.filter((from) => !this.reaches(to, from));
      this.join(first, to, { step, ends: step.to });
      for (const from of others) this.join(from, to);
    }
    this.stores = this.stores.filter((each) => each.step !== step);
  }

  private mmasBefore(vertex: Vertex): boolean {
    return this.vertices.some((each) => each.mma && this.reaches(each, vertex));
  }

  private create(vertex: Omit<Vertex, 'ends'>): Vertex {
    return this.vertices[this.vertices.push({ ...vertex, ends: [] }) - 1];
  }

  private into = (vertex: Vertex): Arc[] => this.arcs.filter(({ from, to }) => to === vertex && from !== vertex);
  private outOf = (vertex: Vertex): Arc[] => this.arcs.filter(({ from, to }) => from === vertex && to !== vertex);

  private reaches(start: Vertex, goal: Vertex): boolean {
    const reached = new Set([start]);
    for (const vertex of reached) for (const { to } of this.outOf(vertex)) reached.add(to);
    return start !== goal && reached.has(goal);
  }

  private join(from: Vertex, to: Vertex, ...uses: Arc['uses']): void {
    const arc = this.arcs.find((each) => each.from === from && each.to === to);
    if (arc) arc.uses.push(...uses);
    else this.arcs.push({ from, to, uses });
  }

  /** A read finds what was last written to its storage, under the same name if there is such. */
  private source(end: End, time: number): Vertex {
    const here = this.vertices.filter(({ place }) => place?.key === end.place.key);
    const vertex =
      here.findLast(({ place }) => place?.name === end.place.name) ??
      here.at(-1) ??
      this.create({ place: end.place, time });
    vertex.ends.push(end);
    return vertex;
  }

  /**
   * Registers that were filled and used, and are then filled from elsewhere, hold something else. So does a shared array
   * that is then given another array of global memory.
   */
  private isReused(vertex: Vertex, sources: readonly Vertex[]): boolean {
    const before = this.into(vertex).map(({ from }) => from);
    if (before.length === 0 || this.outOf(vertex).length === 0) return false;
    if (vertex.place?.space === 'register')
      return !sources.some((source) => source === vertex || before.includes(source));
    const isOther = (source: Vertex): boolean => source.place?.space === 'global' && !this.reaches(source, vertex);
    return vertex.place?.space === 'shared' && sources.length > 0 && sources.every(isOther);
  }

  /** A write under a new name, or of what came from there, makes a new vertex. */
  private target(end: End, { time, mma }: Step, sources: readonly Vertex[]): Vertex {
    const here = this.vertices.filter(({ place }) => place?.key === end.place.key);
    const known =
      here.findLast(({ place }) => place?.name === end.place.name) ?? here.find((each) => this.into(each).length === 0);
    const isSame =
      known && !sources.some((source) => this.reaches(known, source)) && (mma || !this.isReused(known, sources));
    const vertex = isSame ? known : this.create({ place: end.place, time });
    if (this.into(vertex).length === 0) {
      vertex.place = end.place;
      vertex.ends.unshift(end);
    } else vertex.ends.push(end);
    return vertex;
  }

  /** Gives the stores whose source is still to be found. */
  private add(step: Step): { readonly step: Step; readonly to: Vertex }[] {
    const { time, mma } = step;
    // A copy between registers, of what was computed, is a part of that arithmetic.
    const isKnown = ({ place }: End): boolean => this.vertices.some((vertex) => vertex.place?.key === place.key);
    const isInRegisters = [...step.from, ...step.to].every(({ place }) => place.space === 'register');
    if (!mma && isInRegisters && !step.from.some(isKnown)) return [];
    const sources = step.from.map((end) => this.source(end, time));
    const targets = step.to.map((end) => this.target(end, step, sources));
    if (mma) {
      const earlier = targets.flatMap(this.into).find(({ from }) => from.mma?.name === mma.name)?.from;
      const vertex = earlier ?? this.create({ mma, time });
      sources.forEach((from, i) => targets.includes(from) || this.join(from, vertex, { step, ends: [step.from[i]] }));
      for (const to of targets) this.join(vertex, to, { step, ends: [] });
      return [];
    }
    targets.forEach((to, j) => {
      // The store's own instruction goes on one edge only.
      const others = [...sources.keys()].filter((i) => sources[i] !== to);
      const first = others.find((i) => step.from[i].accesses.length > 0) ?? others.at(0) ?? 0;
      sources.forEach((from, i) =>
        this.join(from, to, { step, ends: i === first ? [step.from[i], step.to[j]] : [step.from[i]] }),
      );
      if (sources.length === 0 && !step.isComputed) this.join(to, to, { step, ends: [step.to[j]] });
    });
    return step.isComputed ? targets.map((to) => ({ step, to })) : [];
  }

  private get inRegisters(): Vertex[] {
    return this.vertices.filter(({ place }) => place?.space === 'register');
  }

  private isUnused = (vertex: Vertex): boolean => this.outOf(vertex).length === 0 && this.into(vertex).length > 0;

  /** A wrapper around an MMA takes its operands by value, in variables that say nothing. */
  private passOverCopies(): void {
    for (const mma of this.vertices.filter((vertex) => vertex.mma)) {
      const copies = this.into(mma).filter(
        ({ from }) => this.into(from).length === 0 && Number.isNaN(from.place?.bits),
      );
      const operands = this.inRegisters.filter(
        (from) => this.isUnused(from) && from.time < mma.time && !this.reaches(mma, from),
      );
      if (copies.length === 0 || operands.length === 0) continue;
      for (const from of operands) this.join(from, mma, ...copies[0].uses);
      this.arcs = this.arcs.filter((arc) => !copies.includes(arc));
    }
    this.vertices = this.vertices.filter(
      (vertex) => this.isJoined(vertex) || this.stores.some(({ to }) => to === vertex),
    );
  }

  private isJoined = (vertex: Vertex): boolean => this.arcs.some(({ from, to }) => from === vertex || to === vertex);

  /** A sum that nothing on the map uses is a counter or an index. */
  private dropIdleSums(): void {
    const idle = this.inRegisters.find((vertex) => vertex.ends.length === 0 && this.outOf(vertex).length === 0);
    if (!idle) return;
    this.vertices = this.vertices.filter((vertex) => vertex !== idle);
    this.arcs = this.arcs.filter(({ to }) => to !== idle);
    this.dropIdleSums();
  }

  /**
   * Registers that are used, though nothing recorded fills them, were computed: from those that were filled before
   * them, and that nothing recorded uses. One of the same size is taken first, as a conversion makes.
   * A single variable whose assignments were read, and lead nowhere, stays as it is.
   */
  joinLooseEnds(wasRead: (step: Step) => boolean): void {
    this.dropIdleSums();
    const { inRegisters, stores } = this;
    const isSettled = (vertex: Vertex): boolean =>
      Number.isNaN(vertex.place?.bits) &&
      this.into(vertex).every(({ uses }) => uses.every(({ step }) => wasRead(step)));
    const unused = new Set(inRegisters.filter((vertex) => this.isUnused(vertex) && !isSettled(vertex)));
    const unfilled = new Set(inRegisters.filter((vertex) => this.into(vertex).length === 0));
    const take = (to: Vertex, time: number, fits: (from: Vertex) => boolean = () => true): Vertex[] =>
      [...unused].filter(
        (from) => from.time < time && fits(from) && !this.mustPrecede(to, from) && unused.delete(from),
      );

    const isSum = (vertex: Vertex): boolean => this.into(vertex).some(({ from }) => from.mma);
    const converted = [...unfilled].filter((to) => {
      const isAlike = (each: Vertex): boolean => each.time < to.time && elementsOf(each) === elementsOf(to);
      const unstored = (each: Vertex): boolean =>
        isSum(each) && this.outOf(each).every(({ uses }) => uses.length === 0);
      const from = [...unused].findLast(isAlike) ?? inRegisters.filter(unstored).findLast(isAlike);
      if (!from || this.mustPrecede(to, from)) return false;
      this.join(from, to);
      unused.delete(from);
      return unfilled.delete(to);
    });
    // An epilogue's tile is as large as the part of C that it loads, and is made of the sums too.
    for (const to of converted.filter((each) => !this.mmasBefore(each)))
      for (const from of take(to, to.time, isSum)) this.join(from, to);
    // The operands of an MMA are loaded in their order.
    for (const mma of this.vertices.filter((vertex) => vertex.mma)) {
      const operands = this.into(mma).flatMap(({ from }) => (unfilled.has(from) ? from : []));
      const loaded = [...unused].filter((from) => from.time < mma.time && !this.reaches(mma, from));
      if (operands.length < 2 || operands.length !== loaded.length) continue;
      operands.forEach((to, i) => unfilled.delete(to) && unused.delete(loaded[i]) && this.join(loaded[i], to));
    }
    const rest = [...[...unfilled].map((to) => ({ to, step: undefined })), ...stores];
    for (const { to, step } of rest.toSorted((a, b) => (a.step ?? a.to).time - (b.step ?? b.to).time)) {
      const [first, ...others] = take(to, (step ?? to).time);
      if (step) this.join(first ?? to, to, { step, ends: step.to });
      else if (first) this.join(first, to);
      for (const from of others) this.join(from, to);
    }
    // What is left went into registers that were also loaded, as an accumulator does into the C that it is added to.
    for (const from of unused) {
      const isResult = (to: Vertex): boolean =>
        this.outOf(to).some(({ uses }) => uses.some(({ step }) => !step.mma && step.time > from.time)) &&
        ![...unused].some((other) => this.reaches(to, other));
      const to = Number.isNaN(from.place?.bits) ? undefined : inRegisters.find(isResult);
      if (to) this.join(from, to);
    }
    // What was not joined up is a variable that only holds a constant or an index.
    const isIdle = (vertex: Vertex): boolean =>
      unfilled.has(vertex) &&
      Number.isNaN(vertex.place?.bits) &&
      this.into(vertex).length === 0 &&
      this.outOf(vertex).every(({ to }) => this.into(to).length > 1);
    for (const idle of this.vertices.filter((vertex) => vertex.place && isIdle(vertex))) {
      if (!isIdle(idle)) continue;
      const arcs = this.outOf(idle);
      this.arcs = this.arcs.filter(({ from }) => from !== idle);
      for (const { to, uses } of arcs) this.into(to)[0].uses.push(...uses.filter(({ ends }) => ends.length > 1));
    }
    this.vertices = this.vertices.filter(this.isJoined);
  }
}
