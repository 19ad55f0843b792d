import { format } from '../../../algebra/format.ts';
import { bare } from '../../../algebra/plain-numbers.ts';
import { type Term, atLane, isTermLeaf, mapDynamic } from '../../../algebra/term.ts';
import { type Step, recordSteps } from '../../../algebra/tracer.ts';
import { isTuple, leaves } from '../../../algebra/tree.ts';
import { Machine } from '../../../machine/machine.ts';
import type { Outcome } from '../../../machine/outcome.ts';
import { type Recipe, recipeOf, recipeOfBinding } from '../../../machine/recipe.ts';
import { UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { summarize } from '../../../machine/summary.ts';
import type { Trace } from '../../../machine/trace.ts';
import { asValue } from '../../../machine/type.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Derivation, DerivationRequest, DerivationStep } from './derivation.ts';

const MOST_CALLS = 40;

/** These only gather their arguments, which the call that takes their result shows anyway. */
const GATHERERS = /^make_(shape|stride|coord|step|tile)$/;

function spelled(op: string, operands: readonly string[]): string {
  const [first, ...rest] = operands;
  if (/^[-+*/%]$/.test(op)) return operands.join(` ${op} `);
  if (op === '()') return `at(${operands.join(', ')})`;
  if (op === '') return `${first}(${rest.join(', ')})`;
  return op.startsWith('.') ? `${first}${op}(${rest.join(', ')})` : `${op}(${operands.join(', ')})`;
}

/** Writes the steps as one thread sees them. */
class Writer {
  /** Cleared by the first run-time integer, after which the underscores of the static ones matter. */
  isStatic = true;
  complete = true;
  private readonly names = new Map<Value, string>();

  constructor(
    trace: Trace,
    private readonly thread: number,
  ) {
    for (const { name, role, samples } of trace.bindings.toReversed()) {
      if (role === 'expression' || role === 'print') continue;
      for (const { value } of samples) if (typeof value === 'object') this.names.set(asValue(value), name);
    }
  }

  call(recipe: Recipe): DerivationStep {
    const { name, templateArgs, operands, result, span, mask } = recipe;
    const lane = mask.on[this.thread] ? this.thread : mask.first;
    const named = (value: Value): string => this.names.get(asValue(value)) ?? this.text(value, lane);
    const indices = templateArgs.map((arg) => summarize(arg, lane).text.replace(/^_(?=\d)/, ''));
    const op = indices.length > 0 ? `${name}<${indices.join(',')}>` : name;
    const { steps, refusal } = this.rerun(recipe);
    const own = {
      expression: spelled(op, operands.map(named)),
      line: span.line,
      name: this.names.get(result),
      result: result instanceof Unknown ? undefined : this.text(result, lane),
      refusal: refusal ?? (result instanceof Unknown ? result.reason : undefined),
    };
    const written = steps.map((step) => this.step(step, lane));
    // A call of the algebra itself is its own only step.
    const isItself = written.length === 1 && written[0].op === op && !operands.some((x) => x instanceof Tensor);
    return isItself ? { ...written[0], ...own } : { ...own, steps: written };
  }

  /** A value that no call made. */
  written(value: Value, line: number, name: string, lane: number): DerivationStep {
    return { purpose: 'Written as it stands', expression: '', line, name, result: this.text(value, lane), steps: [] };
  }

  private rerun({ again, span, mask }: Recipe): { steps: Step[]; refusal?: string } {
    const m = new Machine('execute', span.file, () => {
      throw new Unsupported("the program's own functions are not run again");
    });
    Object.assign(m, { span, mask, unevaluated: 1 });
    // The checks that stand beside an operation are no steps of it.
    m.isFresh = () => false;
    const recorded = recordSteps(() => {
      try {
        again(m);
      } catch (error) {
        if (!(error instanceof UnknownOperand || error instanceof Unsupported)) throw error;
      }
    });
    this.complete &&= recorded.complete;
    return recorded;
  }

  private text(value: Value, lane: number): string {
    const shown = value instanceof Tensor ? value.layout : asValue(value);
    for (const leaf of leaves<unknown>(shown)) {
      if (leaf instanceof Scalar) this.isStatic = false;
      else if (isTermLeaf(leaf)) this.term(leaf, lane);
    }
    return summarize(value, lane).text;
  }

  private term(term: Term, lane: number): string {
    mapDynamic(term, (n) => ((this.isStatic = false), n));
    return format(atLane(term, lane));
  }

  private step({ op, operands, purpose, result, refusal, steps }: Step, lane: number): DerivationStep {
    if (op === '') return { purpose, expression: '', steps: [] };
    const texts = operands.map((operand) => this.term(operand, lane));
    const inner = steps.map((step) => this.step(step, lane));
    const receiver = op.startsWith('.') && !isTuple(operands[0]) ? texts.with(0, `layout(${texts[0]})`) : texts;
    return {
      purpose,
      op,
      operands: texts,
      expression: spelled(op, receiver),
      result: result === undefined ? undefined : this.term(result, lane),
      refusal,
      steps: inner,
    };
  }
}

/** The recipe, after those of its operands. */
function ancestry(trace: Trace, last: Recipe): Recipe[] {
  const [order, seen] = [[] as Recipe[], new Set<Recipe>()];
  const visitValue = (value: Value): void => {
    const recipe = recipeOf(trace, value);
    if (recipe && !GATHERERS.test(recipe.name)) visit(recipe);
    else if (isTupleValue(value)) value.forEach(visitValue);
  };
  const visit = (recipe: Recipe): void => {
    if (seen.has(recipe) || seen.size > MOST_CALLS) return;
    seen.add(recipe);
    recipe.operands.forEach(visitValue);
    order.push(recipe);
  };
  visit(last);
  return order;
}

function withoutUnderscores(step: DerivationStep): DerivationStep {
  const { purpose, expression, result, refusal, operands, steps } = step;
  return {
    ...step,
    purpose: purpose && bare(purpose),
    expression: bare(expression),
    result: result && bare(result),
    refusal: refusal && bare(refusal),
    operands: operands?.map(bare),
    steps: steps.map(withoutUnderscores),
  };
}

export function derive(
  { trace, language, dialect }: Outcome,
  { binding, round, thread = 0 }: DerivationRequest,
): Derivation {
  const record = trace.bindings.at(binding);
  const sample = record?.samples[round ?? 0] ?? record?.samples[0];
  if (!record || !sample) return { calls: [], dialect: 'cpp', notes: ['There is no such value in this run.'] };
  const recipe = recipeOfBinding(trace, record, sample);
  if (!recipe && sample.value instanceof Unknown)
    return { calls: [], dialect: 'cpp', notes: [`No operation of CuTe was refused here: ${sample.value.reason}`] };

  const writer = new Writer(trace, thread);
  const recipes = recipe ? ancestry(trace, recipe) : [];
  const lane = sample.mask.on[thread] ? thread : sample.mask.first;
  const calls = recipe
    ? recipes.map((each) => writer.call(each))
    : [writer.written(sample.value, record.span.line, record.name, lane)];
  const isBare = writer.isStatic && language !== 'cpp' && dialect !== 'cpp';
  return {
    calls: isBare ? calls.map(withoutUnderscores) : calls,
    dialect: isBare ? 'dsl' : 'cpp',
    notes: [
      ...(recipes.length > MOST_CALLS ? [`Only ${MOST_CALLS} of the calls behind this value are shown.`] : []),
      ...(writer.complete ? [] : ['A call takes too many steps to show them all.']),
    ],
  };
}
