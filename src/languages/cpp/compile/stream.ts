import { Entity, type Unknown } from '../../../machine/value.ts';

/** The format of `std::cout`. */
export class StreamState {
  width = 0;
  precision = 6;
  fill = ' ';
  left = false;
  floats: 'g' | 'f' | 'e' = 'g';
  integers: 'd' | 'x' | 'o' = 'd';
  plus = false;
  base = false;
  capitals = false;
  words = false;
}

/** What goes to `std::cerr` is no part of the output. A string stream keeps its text, and has a format of its own. */
export class Stream extends Entity {
  readonly state = new StreamState();
  text: string | Unknown = '';
  /** How much of the text has been read. */
  position = 0;

  constructor(readonly target: 'output' | 'errors' | 'string') {
    super('ostream');
  }
}
