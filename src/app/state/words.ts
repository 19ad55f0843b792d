/** Splits at spaces, except within quotes. Nothing is expanded. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function joinWords(words: readonly string[]): string {
  const quote = (word: string): string => `"${word.replaceAll('"', `"'"'"`)}"`;
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word))).join(' ');
}
