import * as v from 'valibot';
import { allColourings } from '../../views/fills.ts';

// Version 1 of what share links and the browser's storage hold: see docs/formats.md.
// Old links must keep working, so a field may be added, as optional, but never changed.

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const maxPins = 2;

/** Names a binding in a way that outlasts edits, which its id does not. */
const valueKeySchema = v.object({
  name: v.string(),
  scope: v.optional(v.string()),
  launch: v.optional(v.nullable(count)),
  /** The callers' names, outermost first, joined by `>`. */
  calls: v.optional(v.string()),
  /** Which of the bindings that agree in all of the above. */
  nth: v.optional(count),
  /** Only for a value with no name of its own, whose name is its text. */
  line: v.optional(count),
});

const viewSchema = v.object({
  value: valueKeySchema,
  round: v.optional(count),
  tab: v.optional(v.string()),
  page: v.optional(v.array(count)),
  origin: v.optional(v.tuple([count, count])),
  colouring: v.optional(v.picklist(allColourings)),
});

/** Names an access in a way that outlasts edits: it is the `nth` of those that agree in the rest. */
const accessKeySchema = v.object({ op: v.string(), buffer: v.string(), launch: count, calls: v.string(), nth: count });

/** With no instruction and no warp, the worst is shown. */
const accessViewSchema = v.object({
  key: accessKeySchema,
  instruction: v.optional(count),
  warp: v.optional(count),
  tab: v.optional(v.picklist(['banks', 'threads', 'fix'])),
});

const optionsSchema = v.object({
  /** Both are set when there are several files: the path of `text`, and the other texts by theirs. */
  file: v.optional(v.string()),
  files: v.optional(v.record(v.string(), v.string())),
  language: v.optional(v.picklist(['cpp', 'python', 'notation'])),
  dialect: v.optional(v.picklist(['cpp', 'dsl'])),
  arch: v.optional(v.string()),
  entry: v.optional(v.string()),
  lets: v.optional(v.record(v.string(), v.string())),
  kernelLets: v.optional(v.record(v.string(), v.record(v.string(), v.string()))),
  args: v.optional(v.array(v.string())),
  defines: v.optional(v.array(v.string())),
  block: v.optional(v.tuple([count, count, count])),
});

const selectionSchema = v.object({
  thread: v.pipe(count, v.maxValue(65_535)),
  value: v.optional(count),
  /** Which of its picture's grids the element was picked in. */
  grid: v.optional(count),
  element: v.optional(v.object({ elements: v.string(), offset: v.nullable(v.number()), row: count, column: count })),
});

const ordersSchema = v.record(v.string(), v.picklist(['row-major', 'column-major']));

/** What a kernel was found to compute, under the arguments and inputs that `options` stands for. */
const heldSchema = v.object({
  options: v.string(),
  kernel: v.string(),
  reference: v.optional(v.picklist(['gemm', 'gemm-add', 'gemm-relu', 'copy', 'transpose'])),
  orders: ordersSchema,
});

/** Inputs and references are the names of patterns, or of files. With a line, the values are taken there. */
const executionSchema = v.object({
  open: v.optional(v.boolean()),
  launch: v.optional(count),
  inputs: v.optional(v.record(v.string(), v.string())),
  orders: v.optional(ordersSchema),
  seed: v.optional(count),
  reference: v.optional(v.string()),
  output: v.optional(v.string()),
  /** By the name of each data file, its key in this browser's storage. */
  tables: v.optional(v.record(v.string(), v.string())),
  held: v.optional(v.array(heldSchema)),
  timeline: v.optional(v.boolean()),
  name: v.optional(v.string()),
  file: v.optional(v.string()),
  line: v.optional(count),
  visit: v.optional(count),
  block: v.optional(v.tuple([count, count, count])),
});

export const workspaceSchema = v.object({
  name: v.string(),
  text: v.string(),
  options: optionsSchema,
  /** The files that have a tab, and the one in the editor. That is absent until one is chosen. */
  tabs: v.optional(v.array(v.string())),
  open: v.optional(v.string()),
  /** Absent until the user chooses; a likely value is shown meanwhile. */
  shown: v.optional(viewSchema),
  /** While it is set, the map of this launch is on the screen in place of the values. */
  map: v.optional(count),
  /** While it is set, this access is on the screen in place of the values. */
  access: v.optional(accessViewSchema),
  execution: v.optional(executionSchema),
  pins: v.pipe(v.array(viewSchema), v.maxLength(maxPins)),
  selection: selectionSchema,
  dock: v.picklist(['output', 'problems', 'inputs']),
});

export type ValueKey = v.InferOutput<typeof valueKeySchema>;
export type View = v.InferOutput<typeof viewSchema>;
export type AccessKey = v.InferOutput<typeof accessKeySchema>;
export type AccessView = v.InferOutput<typeof accessViewSchema>;
export type Step = Pick<AccessView, 'instruction' | 'warp'>;
export type ExecutionView = v.InferOutput<typeof executionSchema>;
export type Options = v.InferOutput<typeof optionsSchema>;
export type Selection = v.InferOutput<typeof selectionSchema>;
export type Workspace = v.InferOutput<typeof workspaceSchema>;

/** The most that a file or an unpacked link may hold. */
export const maxBytes = 2 * 2 ** 20;
export const maxBytesText = '2 MiB';

export function newWorkspace(name: string, text: string): Workspace {
  return { name, text, options: {}, pins: [], selection: { thread: 0 }, dock: 'inputs' };
}

/** Identifies a document or a version. `crypto.randomUUID` is missing on plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
