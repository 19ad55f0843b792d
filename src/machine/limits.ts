/** docs/limits.md states these for users. */
export const LIMITS = {
  sourceCharacters: 2 * 1024 * 1024,
  notationLines: 10_000,
  /** Statements and calls, each counted once for all threads of a block. */
  steps: { inspect: 1_000_000, execute: 20_000_000 },
  /** The largest buffer whose contents are kept, in bytes. */
  heldBytes: { inspect: 256 * 1024, execute: 256 * 1024 * 1024 },
  outputCharacters: { inspect: 1_000_000, execute: 100_000_000 },
  /** All of a run's buffers in global memory together. */
  heldGlobalBytes: 320 * 1024 * 1024,
  /** A loop whose rounds cannot be counted beforehand, or a recursion, in the units of `Machine.work`. */
  openWork: 10_000_000,
  /** In `inspect`, where each is remembered. */
  calls: 100_000,
  callDepth: 200,
  templateInstances: 10_000,
  /** The arguments of one instance of a template, spelled out. */
  typeCharacters: 50_000,
  /** The modes of a tuple or a layout, and the fields of a struct, at all depths. */
  parts: 16_384,
  stringCharacters: 16 * 1024 * 1024,
  threadsPerBlock: 1024,
  /** Of one kernel, and the steps that all kernels may take for the instances after their first. */
  instances: 32,
  stepsForInstances: 100_000,
  /** Of one instance from one place, with ever other arguments. */
  launches: 64,
  bindings: 20_000,
  /** How many values of one declaration in a loop are kept. */
  rounds: 16,
  /** How many instructions of one access are kept. */
  instructions: 4096,
  /** What is spent on one launch to run the rounds, and again the blocks, that may change a count. */
  surveySteps: 30_000,
  surveyBlocks: 256,
  diagnostics: 500,
} as const;
