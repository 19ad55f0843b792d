import type { Picture } from '../analysis/pictures/picture.ts';
import { type Figure, figure, type FigureOptions } from './figure.ts';
import { baselineDrop, cellRects, type Colour, hex, type Mark, round } from './marks.ts';

// pdflatex runs out of memory at about 11,000 commands, and a labelled cell takes three.
const commandLimit = 9000;
const labelLimit = 2048;
const pointsPerPixel = 0.75;

const symbols: Readonly<Record<string, string>> = {
  '×': '$\\times$',
  '→': '$\\rightarrow$',
  '←': '$\\leftarrow$',
  '·': '$\\cdot$',
  '∘': '$\\circ$',
  '✓': '$\\surd$',
  '✕': '$\\times$',
  '△': '$\\triangle$',
  '…': '...',
  '–': '-',
  '—': '-',
  '‘': "'",
  '’': "'",
};

// The typewriter font has every ASCII character at its own code. Plain LaTeX stops at most other characters.
function escape(text: string): string {
  return text.replace(/[\\{}$&#^_%~`]|[^ -~]/gu, (character) =>
    /[ -~]/.test(character) ? `\\symbol{${character.charCodeAt(0)}}` : (symbols[character] ?? '?'),
  );
}

function point(x: number, y: number): string {
  return `(${round(x)},${round(y)})`;
}

const anchors = { start: 'base west', middle: 'base', end: 'base east' };

function commands(mark: Mark, name: (colour: Colour) => string): string[] {
  switch (mark.type) {
    case 'cells':
      return cellRects(mark).flatMap((rect) => commands(rect, name));
    case 'rect':
      return [`\\fill[${name(mark.fill)}] ${point(mark.x, mark.y)} rectangle +${point(mark.width, mark.height)};`];
    case 'arrow': {
      const { x, y, width, height } = mark;
      const corners = [point(x, y), point(x + width, y + height / 2), point(x, y + height)];
      return [`\\fill[${name(mark.fill)}] ${corners.join(' -- ')} -- cycle;`];
    }
    case 'lines': {
      const { segments: s } = mark;
      const draw = `\\draw[${name(mark.stroke)},line width=${round(mark.width * pointsPerPixel)}pt]`;
      return Array.from({ length: s.length / 4 }, (_, i) => {
        return `${draw} ${point(s[4 * i], s[4 * i + 1])} -- ${point(s[4 * i + 2], s[4 * i + 3])};`;
      });
    }
    case 'link': {
      const pen = `${name(mark.stroke)},line width=${round(mark.width * pointsPerPixel)}pt${mark.dashed ? ',dashed' : ''}`;
      const ends = mark.points.map(([x, y]) => point(x, y));
      // The picture's y runs down, but an angle of 90 is still up the page.
      return [`\\draw[-latex,${pen}] ${ends.join(' to[out=-90,in=90] ')};`];
    }
    case 'text': {
      const size = round(mark.size * pointsPerPixel * 1.1);
      const style = `${name(mark.fill)},anchor=${anchors[mark.anchor]},font=\\mono{${size}}`;
      const drop = mark.size * baselineDrop;
      const at = mark.isTurned ? point(mark.x + drop, mark.y) : point(mark.x, mark.y + drop);
      return [`\\node[${style}${mark.isTurned ? ',rotate=90' : ''}] at ${at} {${escape(mark.text)}};`];
    }
  }
}

export function pictureToTikz(picture: Picture, options: FigureOptions = {}): string {
  return figureToTikz(figure(picture, labelLimit, options));
}

/** A whole LaTeX document. */
export function figureToTikz({ marks }: Figure): string {
  const names = new Map<Colour, string>();
  const name = (colour: Colour): string => {
    const known = names.get(colour) ?? `c${names.size}`;
    names.set(colour, known);
    return known;
  };
  const body = marks.flatMap((mark) => commands(mark, name));
  return [
    ...(body.length > commandLimit ? ['% Compile with lualatex: this picture is too large for pdflatex.'] : []),
    '\\RequirePackage{fix-cm}',
    '\\documentclass{standalone}',
    '\\usepackage{tikz}',
    '\\newcommand{\\mono}[1]{\\fontsize{#1}{#1}\\ttfamily}',
    ...[...names].map(([colour, id]) => `\\definecolor{${id}}{HTML}{${hex(colour).slice(1).toUpperCase()}}`),
    '\\begin{document}',
    `\\begin{tikzpicture}[x=${pointsPerPixel}pt,y=-${pointsPerPixel}pt,inner sep=0pt,line cap=rect]`,
    ...body,
    '\\end{tikzpicture}',
    '\\end{document}',
    '',
  ].join('\n');
}
