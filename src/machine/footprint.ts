const PAGE_BYTES = 4096;

/** The bytes of one buffer that something has touched, as a bit for each. */
export class Footprint {
  private readonly pages = new Map<number, Uint8Array>();

  add(from: number, to: number): void {
    for (let byte = from; byte < to;) {
      const index = Math.floor(byte / PAGE_BYTES);
      let page = this.pages.get(index);
      if (!page) this.pages.set(index, (page = new Uint8Array(PAGE_BYTES / 8)));
      for (const end = Math.min(to, (index + 1) * PAGE_BYTES); byte < end; byte = (byte | 7) + 1)
        page[(byte & (PAGE_BYTES - 1)) >> 3] |= flagsOf(byte, end);
    }
  }

  /** The first of these bytes that it has, or -1. */
  firstIn(from: number, to: number): number {
    for (let byte = from; byte < to;) {
      const index = Math.floor(byte / PAGE_BYTES);
      const [page, end] = [this.pages.get(index), Math.min(to, (index + 1) * PAGE_BYTES)];
      for (; page && byte < end; byte = (byte | 7) + 1) {
        const found = page[(byte % PAGE_BYTES) >> 3] & flagsOf(byte, end);
        if (found) return (byte & ~7) + 31 - Math.clz32(found & -found);
      }
      byte = end;
    }
    return -1;
  }
}

/** The bits for the bytes from `byte` up to `end`, within one group of eight. */
const flagsOf = (byte: number, end: number): number => (((1 << Math.min(8, end - byte)) - 1) << (byte & 7)) & 0xff;
