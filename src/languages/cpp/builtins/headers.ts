// The built-in headers of `library/include`, in the groups that are parsed together.

const FOLDER = '/library/include/';
const HEADERS = import.meta.glob<string>('/library/include/**', { query: '?raw', import: 'default', eager: true });

export type HeaderGroup = 'common' | 'standard' | 'pipelines' | 'cutlass';

function groupOf(path: string): HeaderGroup {
  if (/^(cute\/arch\/|cutlass\/(pipeline\/|arch\/barrier))/.test(path)) return 'pipelines';
  if (path.startsWith('cutlass/')) return 'cutlass';
  return /\.|^(limits|utility|vector|set)$/.test(path) ? 'common' : 'standard';
}

export function headerText(group: HeaderGroup): string {
  return Object.entries(HEADERS)
    .flatMap(([path, text]) => (groupOf(path.slice(FOLDER.length)) === group ? [text] : []))
    .join('\n');
}
