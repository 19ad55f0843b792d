import type { ReactElement } from 'react';
import { COPY_BITS, COPY_OPS, type Input, LOAD_OPS, type OperandPlan, type Plan, familyOf } from '../../gemm/plan.ts';
import type { Problem } from '../../gemm/review/problems.ts';
import { Picker } from '../controls/fields.tsx';
import { FieldProblems, LayoutField, named } from './fields.tsx';
import { changePlan } from './settings.ts';

const copyNames = {
  UniversalCopy: 'plain',
  SM80_CP_ASYNC_CACHEALWAYS: 'cp.async.ca',
  SM80_CP_ASYNC_CACHEGLOBAL: 'cp.async.cg',
  SM90_TMA_LOAD: 'TMA',
};

function loadName(op: string): string {
  const [, count, turned] = /x(\d)_LDSM_([NT])/.exec(op) ?? [];
  return turned === 'T' ? `ldmatrix.x${Number(count) / 2}.trans` : count ? `ldmatrix.x${count}` : 'plain';
}

interface OperandFormProps {
  readonly plan: Plan;
  readonly input: Input;
  readonly problems: readonly Problem[];
}

export function OperandForm({ plan, input, problems }: OperandFormProps): ReactElement {
  const [operand, name] = [plan[input], input.toUpperCase()];
  const { copy } = operand;
  const set = (change: Partial<OperandPlan>): void => changePlan({ [input]: { ...operand, ...change } });
  const isInvalid = (part: string): boolean => problems.some(({ field }) => field === `${input}.${part}`);
  const byThreads = copy.op !== 'SM90_TMA_LOAD';
  return (
    <>
      <h3>{name}</h3>
      <div role="group" aria-label={`Operand ${name}`}>
        <Picker
          label="Copy"
          value={copy.op}
          choices={named(COPY_OPS, (op) => copyNames[op])}
          onChange={(op) => set({ copy: { ...copy, op } })}
        />
        {byThreads && (
          <Picker
            label="Bits"
            value={copy.bits}
            choices={named(COPY_BITS)}
            onChange={(bits) => set({ copy: { ...copy, bits } })}
          />
        )}
        {familyOf(plan) !== 'wgmma' && (
          <Picker
            label="Load"
            value={operand.load}
            choices={named(LOAD_OPS, loadName)}
            onChange={(load) => set({ load })}
          />
        )}
        <span className="plan-break" />
        {byThreads &&
          (['threads', 'values'] as const).map((part) => (
            <LayoutField
              key={part}
              label={`${name} copy ${part}`}
              caption={part === 'threads' ? 'Threads' : 'Values'}
              value={copy[part]}
              invalid={isInvalid(`copy.${part}`)}
              onChange={(text) => set({ copy: { ...copy, [part]: text } })}
            />
          ))}
        <LayoutField
          wide
          label={`${name} shared layout`}
          caption="Shared"
          value={operand.smem}
          invalid={isInvalid('smem')}
          onChange={(smem) => set({ smem })}
        />
        <FieldProblems problems={problems} fields={[input]} />
      </div>
    </>
  );
}
