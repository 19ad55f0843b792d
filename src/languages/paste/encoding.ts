const MARKS: Readonly<Record<string, string>> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** UTF-8, or UTF-16 if the bytes start with a byte-order mark. Throws the end of a sentence if they are not text. */
export function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder(MARKS[bytes.subarray(0, 2).join()] ?? 'utf-8').decode(bytes);
  if (text.includes('\0'))
    throw new Error('it is not a text file, or is UTF-16 with no byte-order mark. Save it as UTF-8');
  return text;
}
