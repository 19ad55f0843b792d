import { LIMITS } from '../../../machine/limits.ts';
import type { Span } from '../../../machine/span.ts';

export const limits = {
  /** Characters in one file. */
  sourceSize: LIMITS.sourceCharacters,
  /** Brackets, blocks, template arguments, prefix operators and macro arguments inside one another. */
  nesting: 200,
  /** Tokens of the text, with those that macros and includes produce. */
  expansion: 1_000_000,
  includeDepth: 32,
  /** Problems listed for one text. */
  problems: 200,
  /** Steps that the parser may take, second readings of ambiguous or broken text included. */
  steps: (tokens: number): number => 200_000 + 12 * tokens,
} as const;

const messages = {
  sourceSize: `This file is larger than the limit of ${limits.sourceSize / 1024 / 1024} MB.`,
  nesting: `The code here is nested deeper than the limit of ${limits.nesting} levels.`,
  expansion: `The text, with its macros and includes, has more than the limit of ${limits.expansion / 1e6} million tokens.`,
  includeDepth: `Includes are nested deeper than the limit of ${limits.includeDepth}. Does a file include itself?`,
  steps: 'The code here is too tangled to read. Look for unclosed brackets or unfinished lines above.',
};

/** Ends the whole parse: no recovery is tried past a limit. */
export class LimitError extends Error {
  readonly span: Span;

  constructor(limit: keyof typeof messages, span: Span) {
    super(messages[limit]);
    this.span = span;
  }
}
