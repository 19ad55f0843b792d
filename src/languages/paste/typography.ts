// Blogs, word processors and PDFs put look-alikes in place of ASCII. Each stands for one character, so columns hold.

const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/[“”„‟″]/g, '"'],
  [/[‘’‚′]/g, "'"],
  // A dash with no operand on one side was `--` before it was typeset, and one character cannot stand for that.
  [/[−‐‑]|(?<!;\s?)[–—](?!\s?[;)])/g, '-'],
  [/[∗×]/g, '*'],
  [/[˜∼]/g, '~'],
  [/ˆ/g, '^'],
  [/[‹⟨]/g, '<'],
  [/[›⟩]/g, '>'],
  [/∣/g, '|'],
  [/∶/g, ':'],
];

const SPACES = /[\u00a0\u1680\u2000-\u200d\u202f\u205f\u2060\u3000\ufeff]/g;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0;

export function plainSpaces(text: string): string {
  return text.replace(SPACES, ' ');
}

function plain(code: string): string {
  return LOOK_ALIKES.reduce(
    (text, [pattern, ascii]) => text.replace(pattern, ascii),
    plainSpaces(code).replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET)),
  );
}

const STRINGS = String.raw`"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){0,400}'`;
const KEPT = {
  cpp: new RegExp(String.raw`(//.*|/\*[^]*?(?:\*/|$)|${STRINGS})`),
  other: new RegExp(String.raw`(#.*|'''[^]*?(?:'''|$)|${STRINGS})`),
};

/** Strings and comments stay as they are. */
export function plainCharacters(text: string, isCpp: boolean): string {
  if (!/[\u0080-\uffff]/.test(text)) return text;
  return text
    .split(KEPT[isCpp ? 'cpp' : 'other'])
    .map((part, i) => (i % 2 ? part : plain(part)))
    .join('');
}
