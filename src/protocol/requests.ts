import * as v from 'valibot';
import { planSchema } from '../gemm/plan.ts';
import { archSchema, defineSchema } from './settings.ts';

// The bodies of POST /api/v1/jobs/KIND. A field may be added, as optional, but never changed.

export const JOB_LIMITS = {
  bodyBytes: 8 * 2 ** 20,
  outputBytes: 2 ** 20,
  seconds: 300,
  mostSeconds: 3600,
  waiting: 16,
  atoms: 512,
} as const;

/** No flag that names a file or a program, or that is handed on to another tool, is among these. */
const ALLOWED_FLAG =
  /^(-O[0-3]|-g|-G|-std=c\+\+(17|20)|--use_fast_math|--fmad=(true|false)|-maxrregcount=\d{2,3}|--resource-usage|-l(cuda|cublas|cublasLt))$/;

const ALLOWED_FLAGS_TEXT =
  '-O0 to -O3, -g, -G, -std=c++17, -std=c++20, --use_fast_math, --fmad=true|false, -maxrregcount=N, --resource-usage, -lcuda, -lcublas and -lcublasLt';

const whole = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

const short = v.pipe(v.string(), v.maxLength(4096), v.excludes('\0', 'it holds a null character'));

const few = <T>(item: v.GenericSchema<T>): v.GenericSchema<T[]> => v.pipe(v.array(item), v.maxLength(256));

const seconds = v.optional(whole(1, JOB_LIMITS.mostSeconds));

const blockIndex = whole(0, 2 ** 31 - 1);

export const optionsSchema = v.object({
  file: v.optional(short),
  files: v.optional(v.record(short, v.string())),
  language: v.optional(v.picklist(['cpp', 'python', 'notation'])),
  dialect: v.optional(v.picklist(['cpp', 'dsl'])),
  arch: v.optional(archSchema),
  entry: v.optional(short),
  lets: v.optional(v.record(short, short)),
  kernelLets: v.optional(v.record(short, v.record(short, short))),
  args: v.optional(few(short)),
  defines: v.optional(few(v.pipe(short, defineSchema))),
  block: v.optional(v.tuple([blockIndex, blockIndex, blockIndex])),
});

const programSchema = v.strictObject({
  text: v.string(),
  options: v.optional(optionsSchema),
  /** Set for a program of the project on disk, whose includes are then found there. */
  root: v.optional(short),
  thread: v.optional(whole(0, 1023)),
  flags: v.optional(few(v.pipe(v.string(), v.regex(ALLOWED_FLAG, `the allowed flags are ${ALLOWED_FLAGS_TEXT}`)))),
  seconds,
});

const REQUEST_SCHEMAS = {
  run: programSchema,
  verify: programSchema,
  measure: programSchema,
  probe: v.strictObject({
    /** With none, every family that the GPU has is probed. */
    atoms: v.optional(v.pipe(v.array(v.pipe(v.string(), v.maxLength(300))), v.maxLength(JOB_LIMITS.atoms))),
    seconds,
  }),
  gemm: v.strictObject({ plan: planSchema, seconds }),
};

export type JobKind = keyof typeof REQUEST_SCHEMAS;
export type Requests = { readonly [Kind in JobKind]: v.InferOutput<(typeof REQUEST_SCHEMAS)[Kind]> };
export type ProgramRequest = Requests['run'];

export function isJobKind(name: string): name is JobKind {
  return Object.hasOwn(REQUEST_SCHEMAS, name);
}

/** The body, or what is wrong with it and where. */
export function checked<T>(schema: v.GenericSchema<unknown, T>, body: unknown): T | string {
  const parsed = v.safeParse(schema, body, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  return `${v.getDotPath(issue) ?? 'the body'} is not valid: ${issue.message.slice(0, 300)}`;
}

export function readRequest<Kind extends JobKind>(kind: Kind, body: unknown): Requests[Kind] | string {
  return checked<unknown>(REQUEST_SCHEMAS[kind], body) as Requests[Kind] | string;
}

/** The jobs that take the user's own program. */
export type ProgramKind = 'run' | 'verify' | 'measure';
