import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// Where Python modules are looked for, besides the project's own folders.

const listed = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** Of the active virtual or conda environment. */
function sitePackages(): string[] {
  const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  const prefix = VIRTUAL_ENV ?? CONDA_PREFIX;
  if (!prefix) return [];
  const versions = listed(join(prefix, 'lib')).filter((name) => /^python3\.\d+$/.test(name));
  return [...versions.map((name) => join(prefix, 'lib', name, 'site-packages')), join(prefix, 'Lib', 'site-packages')];
}

const verdicts = new Map<string, boolean>();

/** Only a package that is written in the DSL is worth running. Any other stays unknown. */
function usesDsl(folder: string): boolean {
  const importsDsl = (name: string): boolean =>
    name.endsWith('.py') && /^(import|from) cutlass\b/m.test(readFileSync(join(folder, name), 'utf8'));
  if (!verdicts.has(folder)) verdicts.set(folder, listed(folder).some(importsDsl));
  return verdicts.get(folder) ?? false;
}

/** The folders that may have the module at this path, such as `quack/utils.py`. `cutlass` is the value of `--cutlass`. */
export function pythonFolders(path: string, cutlass = process.env.CUTLASS_PATH): string[] {
  const [top] = path.split('/');
  if (!path.endsWith('.py') || !/^\w/.test(top)) return [];
  const given = process.env.PYTHONPATH?.split(delimiter).filter(Boolean) ?? [];
  if (top !== 'cutlass')
    return [...given, ...sitePackages().filter((site) => !top.endsWith('.py') && usesDsl(join(site, top)))];
  const installed = sitePackages().flatMap((site) =>
    listed(join(site, 'nvidia_cutlass_dsl')).map((inner) => join(site, 'nvidia_cutlass_dsl', inner)),
  );
  return [...given, ...installed, ...(cutlass ? [join(cutlass, 'python', 'CuTeDSL')] : [])];
}
