import type { Plan } from '../plan.ts';
import { faithfulShader } from './faithful.ts';
import { fastShader } from './fast.ts';
import type { Abilities, Shader, ShaderKind } from './shader.ts';

/** Throws a PlanError for a plan that the shader cannot stand for. */
export function shaderFor(plan: Plan, kind: ShaderKind, abilities: Abilities): Shader {
  return (kind === 'fast' ? fastShader : faithfulShader)(plan, abilities);
}
