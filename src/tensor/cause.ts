/**
 * - `unfollowed`: code that could not be followed made the value.
 * - `data`: it is read from a buffer whose contents only a real run has.
 * - `rounds`: skipped rounds of a loop assign it.
 * - `block`: it is the index of a block that stands for every block.
 * - `time`: it comes from a clock.
 * - `other`: anything else.
 */
export type CauseKind = 'unfollowed' | 'data' | 'rounds' | 'block' | 'time' | 'other';

/** Why a value is unknown. The kind decides what follows from that; the text is for people only. */
export class Cause {
  constructor(
    readonly kind: CauseKind,
    readonly text: string,
    /** Set where a pointer into shared memory was lost, so that an access through the value may have a conflict. */
    readonly losesShared = false,
    /** The variables and buffers that a pointer or a reference with this cause may stand for. */
    readonly places: readonly object[] = [],
  ) {}

  /** The same cause, in other words. */
  reworded(text: string): Cause {
    return new Cause(this.kind, text, this.losesShared, this.places);
  }

  /** The same cause, for a pointer that may stand for these places too. */
  pointingAt(more: Iterable<object>): Cause {
    const places = new Set([...this.places, ...more]);
    return places.size === this.places.length ? this : new Cause(this.kind, this.text, this.losesShared, [...places]);
  }
}

/** The cause of a value that may be a pointer into shared memory. */
export function losingShared({ kind, text, places }: Cause): Cause {
  return new Cause(kind, text, true, places);
}

/** A bare text is a cause of the kind `other`. */
export type Reason = Cause | string;

export function causeOf(reason: Reason): Cause {
  return reason instanceof Cause ? reason : new Cause('other', reason);
}
