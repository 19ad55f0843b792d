/** A part of the engine that most requests do without. A host awaits `load` before it starts what needs the part. */
export class OnDemand<T> {
  private part: T | undefined;

  constructor(private readonly fetch: () => Promise<T>) {}

  async load(): Promise<void> {
    this.part ??= await this.fetch();
  }

  get(): T {
    if (this.part === undefined) throw new Error('a part of the engine is used before it is loaded');
    return this.part;
  }
}
