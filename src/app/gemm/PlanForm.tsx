import type { ReactElement } from 'react';
import { CAPABILITIES } from '../../atoms/capability.ts';
import { accumulatorOf } from '../../gemm/arrangement.ts';
import { ELEMENT_NAMES, type ElementName } from '../../gemm/element.ts';
import { type Family, INPUTS, PLAN_LIMITS, type Plan, familyOf } from '../../gemm/plan.ts';
import { OUTLINES, presetPlan } from '../../gemm/presets.ts';
import type { Problem } from '../../gemm/review/problems.ts';
import { Picker } from '../controls/fields.tsx';
import { NumberField } from '../controls/NumberField.tsx';
import { FieldProblems, LayoutField, TripleField, named } from './fields.tsx';
import { OperandForm } from './OperandForm.tsx';
import { type Settings, changePlan, isArranged, rearrange, replacePlan, settings } from './settings.ts';

const families: [Family, string][] = [
  ['simt', 'FMA, by threads'],
  ['mma', 'mma.sync, by warps'],
  ['wgmma', 'wgmma and TMA'],
];

const spreads: [Settings['spread'], string][] = [
  ['swizzle', 'Swizzled'],
  ['padding', 'Padded'],
  ['none', 'Plain'],
];

const inputTypes: Readonly<Record<Family, readonly ElementName[]>> = {
  simt: ['f32', 'f16', 'bf16', 'f64', 's8', 's32'],
  mma: ['f16', 'bf16', 'tf32', 'f64', 'e4m3', 'e5m2', 's8', 'u8'],
  wgmma: ['f16', 'bf16', 'tf32', 'e4m3', 'e5m2', 's8', 'u8'],
};

function ProblemFields({
  plan,
  problems,
}: {
  readonly plan: Plan;
  readonly problems: readonly Problem[];
}): ReactElement {
  const { a, b, c } = plan;
  const { factor } = PLAN_LIMITS;
  const types = [...new Set([...inputTypes[familyOf(plan)], a.type])];
  return (
    <>
      <h3>Problem</h3>
      <div>
        <TripleField
          label="Problem"
          value={plan.problem}
          most={PLAN_LIMITS.extent}
          onChange={(problem) => changePlan({ problem })}
        />
        <FieldProblems problems={problems} fields={['problem']} />
      </div>
      <h3>Factors</h3>
      <div>
        {(['alpha', 'beta'] as const).map((name) => (
          <NumberField
            key={name}
            label={name}
            value={plan[name]}
            least={-factor}
            most={factor}
            fractional
            onChange={(value) => changePlan({ [name]: value })}
          />
        ))}
        <FieldProblems problems={problems} fields={['alpha', 'beta']} />
      </div>
      <h3>Types</h3>
      <div>
        <Picker
          label="A and B"
          value={a.type}
          choices={named(types, (type) => (type === a.type && type !== b.type ? `${type} and ${b.type}` : type))}
          onChange={(type) => rearrange({ type, c: { ...c, type: accumulatorOf(type) } })}
        />
        <Picker
          label="C"
          value={c.type}
          choices={named(ELEMENT_NAMES)}
          onChange={(type) => changePlan({ c: { ...c, type } })}
        />
      </div>
      <h3>Majors</h3>
      <div role="group" aria-label="The contiguous mode of each matrix">
        {INPUTS.map((input, i) => (
          <Picker
            key={input}
            label={`${input.toUpperCase()} along`}
            value={plan[input].major}
            choices={named(['k', 'mn'] as const, (major) => (major === 'k' ? 'K' : 'MN'[i]))}
            onChange={(major) => rearrange({ majors: i === 0 ? [major, b.major] : [a.major, major] })}
          />
        ))}
        <Picker
          label="C along"
          value={c.major}
          choices={named(['n', 'm'] as const, (major) => major.toUpperCase())}
          onChange={(major) => changePlan({ c: { ...c, major } })}
        />
      </div>
    </>
  );
}

export function PlanForm({ problems }: { readonly problems: readonly Problem[] }): ReactElement {
  const { plan, spread } = settings.use();
  const { mma, problem, alpha, beta } = plan;
  const layoutField = (part: 'op' | 'atoms' | 'tile', caption: string): ReactElement => (
    <LayoutField
      wide={part === 'op'}
      label={`MMA ${caption.toLowerCase()}`}
      caption={caption}
      value={mma[part]}
      invalid={problems.some(({ field }) => field === `mma.${part}`)}
      onChange={(text) => changePlan({ mma: { ...mma, [part]: text } })}
    />
  );
  return (
    <div className="setup plan-form">
      <h3>Kernel</h3>
      <div>
        <Picker
          label="Kind"
          value={familyOf(plan)}
          choices={families}
          onChange={(family) =>
            replacePlan({ plan: presetPlan(family, { problem, alpha, beta }), spread: OUTLINES[family].spread })
          }
        />
        <Picker
          label="Target"
          value={plan.cc}
          choices={named(CAPABILITIES, (cc) => `SM${cc}`)}
          onChange={(cc) => changePlan({ cc })}
        />
        <FieldProblems problems={problems} fields={['cc']} />
      </div>
      <ProblemFields plan={plan} problems={problems} />
      <h3>Tile</h3>
      <div>
        <TripleField label="Tile" value={plan.tile} most={PLAN_LIMITS.tile} onChange={(tile) => changePlan({ tile })} />
        <NumberField
          label="Stages"
          value={plan.stages}
          most={PLAN_LIMITS.stages}
          onChange={(stages) => changePlan({ stages })}
        />
        <FieldProblems problems={problems} fields={['tile']} />
      </div>
      <h3>Cluster</h3>
      <div>
        <TripleField
          label="Cluster"
          value={plan.cluster}
          most={PLAN_LIMITS.cluster}
          onChange={(cluster) => changePlan({ cluster })}
        />
        <span title="Blocks go down this many tiles of M, and then across N">
          <NumberField
            label="Raster"
            value={plan.raster}
            most={PLAN_LIMITS.raster}
            onChange={(raster) => changePlan({ raster })}
          />
        </span>
        <FieldProblems problems={problems} fields={['cluster']} />
      </div>
      <h3 className="plan-rule">Layouts</h3>
      <div className="plan-rule">
        <Picker
          label="Shared memory"
          value={spread}
          choices={spreads}
          onChange={(next) => rearrange({ spread: next })}
        />
        {isArranged(plan, spread) ? (
          <span className="hint">They follow the choices above.</span>
        ) : (
          <button
            type="button"
            title="Replace the layouts below with the usual ones for the choices above"
            onClick={() => rearrange({})}
          >
            Reset the layouts
          </button>
        )}
      </div>
      <h3>MMA</h3>
      <div>
        {layoutField('op', 'Atom')}
        {layoutField('atoms', 'Layout')}
        {layoutField('tile', 'Tile')}
        <Picker
          label="Accumulator"
          value={mma.accumulator}
          choices={named([...new Set<ElementName>(['f32', 'f16', 'f64', 's32', mma.accumulator])])}
          onChange={(accumulator) => changePlan({ mma: { ...mma, accumulator } })}
        />
        <FieldProblems problems={problems} fields={['mma']} />
      </div>
      {INPUTS.map((input) => (
        <OperandForm key={input} plan={plan} input={input} problems={problems} />
      ))}
    </div>
  );
}
