import type { Declined } from '../../machine/report.ts';

const HIP =
  /^[ \t]*#[ \t]*include[ \t]*[<"](hip|rocwmma|ck_tile)\/|\b(__builtin_amdgcn_\w+|hipLaunchKernelGGL|hipMalloc)\b/;
const COMMENTS = /\/\/.*|\/\*[^]*?\*\//g;

/** A file that uses HIP only under an `#if` is also built for CUDA, and is analysed as that. */
export function hipIn(text: string, file: string): Declined | undefined {
  if (!/hip|amdgcn|rocwmma|ck_tile/.test(text)) return undefined;
  const lines = text.replace(COMMENTS, (comment) => comment.replace(/[^\n]/g, '')).split('\n');
  /** For each open conditional, whether it is more than an include guard. */
  const conditionals: boolean[] = [];
  for (const [i, line] of lines.entries()) {
    const guard = /^\s*#\s*ifndef\s+(\w+)/.exec(line)?.[1];
    if (/^\s*#\s*if/.test(line)) conditionals.push(!guard || lines[i + 1]?.trim().split(/\s+/)[1] !== guard);
    else if (/^\s*#\s*endif/.test(line)) conditionals.pop();
    else if (HIP.test(line) && !conditionals.includes(true))
      return { file, line: i + 1, reason: "this is HIP, and AMD's GPUs have other banks and wavefronts than NVIDIA's" };
  }
  return undefined;
}
