import { type Token, lexer } from 'marked';

// A lesson is Markdown with two more kinds of fenced block. docs/learn.md has the format.

const VIEWS = ['picture', 'operation', 'steps', 'banks', 'compare', 'map'] as const;
const CHECKS = ['same', 'function', 'fewest', 'banks'] as const;

export const HOLE = '____';

export interface Example {
  readonly kind: 'live';
  readonly code: string;
  readonly view: (typeof VIEWS)[number];
  /** The values to open on. With none, the last. */
  readonly show: readonly string[];
  readonly tab?: string;
  /** Set if the code is meant to have an error. */
  readonly refused: boolean;
}

export interface Exercise {
  readonly kind: 'exercise';
  readonly id: string;
  readonly task: readonly Token[];
  /** Has one hole, and declares `answer`. */
  readonly code: string;
  readonly start: string;
  readonly solution: string;
  readonly hint?: string;
  readonly check: (typeof CHECKS)[number];
  /** Set if the try must be a value as it stands, and no call that works it out. */
  readonly byHand: boolean;
  readonly tab?: string;
}

export type Part = Example | Exercise | { readonly kind: 'text'; readonly token: Token };

export interface Lesson {
  readonly id: string;
  readonly title: string;
  readonly parts: readonly Part[];
}

/** Thrown inside a block; `readLesson` adds the line. */
class BlockError extends Error {}

function settingsOf(words: readonly string[], known: readonly string[]): Map<string, string> {
  const settings = new Map(words.map((word) => [word.split('=')[0], word.split('=')[1] ?? '']));
  const odd = [...settings.keys()].find((name) => !known.includes(name));
  if (odd !== undefined) throw new BlockError(`there is no setting "${odd}". This block takes ${known.join(', ')}`);
  return settings;
}

function choice<T extends string>(settings: ReadonlyMap<string, string>, name: string, choices: readonly T[]): T {
  const found = choices.find((each) => each === (settings.get(name) ?? choices[0]));
  if (!found) throw new BlockError(`${name} is one of ${choices.join(', ')}, and not "${settings.get(name)}"`);
  return found;
}

function exampleOf(code: string, words: readonly string[]): Example {
  const settings = settingsOf(words, ['view', 'show', 'tab', 'refused']);
  const [view, show] = [choice(settings, 'view', VIEWS), settings.get('show')?.split(',') ?? []];
  if (view === 'compare' && show.length !== 2) throw new BlockError('view=compare needs two names, as in show=A,B');
  return { kind: 'live', code, view, show, tab: settings.get('tab'), refused: settings.has('refused') };
}

function exerciseOf(text: string, words: readonly string[]): Exercise {
  const settings = settingsOf(words, ['id', 'check', 'by-hand', 'tab']);
  const [task, code = '', rest = ''] = text.split(/^---\s*$/m).map((section) => section.trim());
  const field = (name: string): string | undefined => new RegExp(`^${name}:(.*)$`, 'm').exec(rest)?.[1].trim();
  const [id, solution] = [settings.get('id'), field('solution')];
  if (!id) throw new BlockError('an exercise needs an id, under which progress is kept');
  if (code.split(HOLE).length !== 2 || !/\banswer\b/.test(code))
    throw new BlockError(`after the task and a line of ---, the code must declare "answer" and have one ${HOLE}`);
  if (!solution) throw new BlockError('after the code and a line of ---, a line must start with "solution:"');
  const [check, byHand, tab] = [choice(settings, 'check', CHECKS), settings.has('by-hand'), settings.get('tab')];
  return {
    kind: 'exercise',
    id,
    task: lexer(task),
    code,
    start: field('start') ?? '',
    solution,
    hint: field('hint'),
    check,
    byHand,
    tab,
  };
}

function partOf(token: Token): Part {
  const [kind, ...words] = token.type === 'code' ? String(token.lang ?? '').split(/\s+/) : [];
  if (token.type !== 'code' || (kind !== 'live' && kind !== 'exercise')) return { kind: 'text', token };
  return (kind === 'live' ? exampleOf : exerciseOf)(token.text, words);
}

/** Throws a message that names the line. */
export function readLesson(id: string, markdown: string): Lesson {
  const tokens = lexer(markdown.replace(/^\uFEFF/, ''));
  const heading = tokens.find(({ type }) => type !== 'space');
  if (heading?.type !== 'heading') throw new Error('line 1: a lesson starts with its title, as in "# Layouts"');
  const parts: Part[] = [];
  let line = 1;
  for (const token of tokens) {
    try {
      const part = partOf(token);
      if (part.kind === 'exercise' && exercisesOf({ parts }).some((other) => other.id === part.id))
        throw new BlockError(`another exercise has the id "${part.id}"`);
      if (token !== heading) parts.push(part);
    } catch (error) {
      throw error instanceof BlockError ? new Error(`line ${line}: ${error.message}`) : error;
    }
    line += token.raw.split('\n').length - 1;
  }
  return { id, title: heading.text, parts };
}

export function exercisesOf({ parts }: Pick<Lesson, 'parts'>): Exercise[] {
  return parts.filter((part) => part.kind === 'exercise');
}

export function filledIn({ code }: Exercise, text: string): string {
  return code.split(HOLE).join(text);
}
