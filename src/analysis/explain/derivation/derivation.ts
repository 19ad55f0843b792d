// How a value came about: plain data, made when it is asked for.

export interface DerivationRequest {
  /** A `Binding.id`. */
  readonly binding: number;
  readonly round?: number;
  readonly thread?: number;
}

export interface DerivationStep {
  readonly purpose?: string;
  /** A step of the algebra is plain notation, which evaluates to `result`. A call of the program names its variables. */
  readonly expression: string;
  /** Absent for a remark, and for a step that was refused. */
  readonly result?: string;
  readonly refusal?: string;
  /** For a step of the algebra: its function, and the operands one by one. */
  readonly op?: string;
  readonly operands?: readonly string[];
  /** For a call of the program: where it is, and the variable that holds its result. */
  readonly line?: number;
  readonly name?: string;
  readonly steps: readonly DerivationStep[];
}

export interface Derivation {
  /** The calls that lead to the value, each after those that it depends on. The last gives the value. */
  readonly calls: readonly DerivationStep[];
  /** How the expressions spell integers. */
  readonly dialect: 'cpp' | 'dsl';
  readonly notes: readonly string[];
}

/** The indices that lead to the step at which a refusal arose, or else to the last call. */
export function openingPath({ calls }: Derivation): number[] {
  const path = [calls.length - 1];
  for (let step = calls.at(-1); step?.refusal !== undefined;) {
    const inner = step.steps.findLastIndex(({ refusal }) => refusal !== undefined);
    if (inner < 0) break;
    path.push(inner);
    step = step.steps[inner];
  }
  return path;
}
