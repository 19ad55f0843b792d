/** A run has reached code that the browser has not fetched yet. The worker awaits `load`, and starts the run again. */
export class NotLoaded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super('a part of the library is not loaded');
  }
}

/** A part of the library that most texts do not need. In Node, `lang/preload.ts` provides each at the start. */
export class OnDemand<T> {
  private part: T | undefined;

  constructor(private readonly fetch: () => Promise<T>) {}

  provide(part: T): void {
    this.part = part;
  }

  get(): T {
    if (this.part === undefined) throw new NotLoaded(async () => this.provide(await this.fetch()));
    return this.part;
  }
}

/** Runs `body`, and runs it again after loading each part that it turns out to need. */
export async function withParts<T>(body: () => T | Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await body();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.load();
    }
  }
}
