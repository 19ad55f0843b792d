import type { TranscriptRequest } from '../../analysis/explain/transcript/transcript.ts';
import { type Pane, messageOf, notify, useStore } from '../state/store.ts';

export const codeLanguages: Readonly<Record<TranscriptRequest['language'], string>> = { cpp: 'C++', python: 'Python' };

/** Shows the text, and copies it. The clipboard is missing on plain HTTP and may be refused anywhere. */
export async function offerText(text: string, noun: string, remark: string, files?: readonly string[]): Promise<void> {
  notify({ tone: 'info', text: `Copy this ${noun.toLowerCase()}. ${remark}`, link: text, files });
  await navigator.clipboard?.writeText(text).then(
    () => notify({ tone: 'info', text: `${noun} copied. ${remark}`, link: text, files }),
    () => undefined,
  );
}

export async function copyAsCode({ binding, view }: Pane, language: TranscriptRequest['language']): Promise<void> {
  const { run, workspace } = useStore.getState();
  if (!run || !binding) return;
  const request = { binding: binding.id, round: view.round, thread: workspace.selection.thread, language };
  const answer = await run.transcribe(request).catch((error) => ({ refusal: messageOf(error) }));
  const what = `${binding.kind === 'tensor' ? 'the layout of ' : ''}${binding.name}`;
  if (answer && 'code' in answer)
    await offerText(answer.code, 'Code', `It makes ${what} in ${codeLanguages[language]}.`);
  else if (answer)
    notify({ tone: 'error', text: `Cannot write ${what} in ${codeLanguages[language]}: ${answer.refusal}.` });
}
