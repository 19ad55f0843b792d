export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Only letters, digits and `_` are kept of a title. */
export function fileStem(title: string): string {
  return (
    title
      .replace(/[^\p{L}\p{N}_]+/gu, '_')
      .replace(/^_|_$/g, '')
      .slice(0, 60) || 'picture'
  );
}
