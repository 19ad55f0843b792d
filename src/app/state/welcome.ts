import text from '../../../examples/welcome.cute?raw';
import { type Workspace, newWorkspace } from './workspace.ts';

export const openingWorkspace: Workspace = {
  ...newWorkspace('welcome.cute', text),
  shown: { value: { name: 'mma' } },
};

/** The gallery adds its texts when it loads. Until then they count as the user's, which loses nothing. */
export const exampleTexts = new Set([text]);

/** Whether the workspace holds something that the user gave. */
export function isEdited({ text: own, options, execution }: Workspace): boolean {
  const typed = Object.keys(options.lets ?? {}).length + (options.args?.length ?? 0) + (options.defines?.length ?? 0);
  return (
    typed > 0 ||
    execution?.inputs !== undefined ||
    options.files !== undefined ||
    (own.trim() !== '' && !exampleTexts.has(own))
  );
}
