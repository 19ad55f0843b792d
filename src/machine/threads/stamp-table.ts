import { THREAD_BITS } from './shadow.ts';

const PAGE_BITS = 5;
const PAGE = 1 << PAGE_BITS;
const MOST_OPEN_PAGES = 1024;
const MOST_PATTERNS = 1024;

/**
 * A stamp for each granule of a buffer, in a fraction of the buffer's size. The blocks of a launch use their parts of it alike, so
 * a page that has not been used of late is kept as its first event and one of a few patterns of stamps from there on.
 */
export class StampTable {
  private readonly open = new Map<number, Uint32Array>();
  /** The pages that there were no patterns left for. */
  private readonly irregular = new Map<number, Uint32Array>();
  private readonly bases: Uint32Array;
  private readonly patternIds: Uint16Array;
  private readonly patterns = [new Uint32Array(PAGE)];
  private readonly idsByHash = new Map<number, number>();
  private lastIndex = -1;
  private lastPage: Uint32Array = this.patterns[0];

  constructor(readonly length: number) {
    this.bases = new Uint32Array(Math.ceil(length / PAGE));
    this.patternIds = new Uint16Array(this.bases.length);
  }

  get(granule: number): number {
    const [index, within] = [granule >>> PAGE_BITS, granule & (PAGE - 1)];
    const page = index === this.lastIndex ? this.lastPage : (this.open.get(index) ?? this.irregular.get(index));
    if (page) return page[within];
    const relative = this.patterns[this.patternIds[index]][within];
    return relative && relative + this.bases[index];
  }

  set(granule: number, stamp: number): void {
    const index = granule >>> PAGE_BITS;
    if (index !== this.lastIndex) {
      this.lastPage = this.open.get(index) ?? this.irregular.get(index) ?? this.opened(index);
      this.lastIndex = index;
    }
    this.lastPage[granule & (PAGE - 1)] = stamp;
  }

  /** With `1 << by` granules for each of these. */
  refined(by: number): StampTable {
    const finer = new StampTable(this.length << by);
    for (let granule = 0; granule < finer.length; granule++) {
      const stamp = this.get(granule >> by);
      if (stamp) finer.set(granule, stamp);
    }
    return finer;
  }

  private opened(index: number): Uint32Array {
    if (this.open.size >= MOST_OPEN_PAGES) {
      for (const [other, page] of this.open) this.close(other, page);
      this.open.clear();
    }
    const [page, base] = [this.patterns[this.patternIds[index]].slice(), this.bases[index]];
    for (let i = 0; i < PAGE; i++) if (page[i] !== 0) page[i] += base;
    this.open.set(index, page);
    return page;
  }

  private close(index: number, page: Uint32Array): void {
    let [least, hash] = [Infinity, 0];
    for (let i = 0; i < PAGE; i++) if (page[i] !== 0) least = Math.min(least, page[i]);
    // Events count from 1, in a pattern too.
    const base = (((least >>> THREAD_BITS) - 1) << THREAD_BITS) >>> 0;
    const relative = (i: number): number => page[i] && page[i] - base;
    for (let i = 0; i < PAGE; i++) hash = (Math.imul(hash, 0x01000193) + relative(i)) | 0;
    let id = this.idsByHash.get(hash);
    if (id === undefined && this.patterns.length < MOST_PATTERNS)
      this.idsByHash.set(hash, (id = this.patterns.push(page.map((_, i) => relative(i))) - 1));
    if (id === undefined || !this.patterns[id].every((stamp, i) => stamp === relative(i)))
      return void this.irregular.set(index, page);
    this.bases[index] = base;
    this.patternIds[index] = id;
  }
}
