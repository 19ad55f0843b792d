import type { Panel } from '../lsp/messages.ts';
import type { FromPage, ToPage } from './page-messages.ts';
import './page.css';

// The script inside the panel.

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

/** Below this the labels cannot be read, so a wider picture scrolls. */
const LEAST_SCALE = 0.8;

const host = acquireVsCodeApi();

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const choices = element('div', { className: 'choices' });
const zoom = element(
  'button',
  { ariaPressed: 'false', title: 'Make the cells large enough for their labels', onclick: toggleZoom },
  'Zoom in',
);
const open = element('button', { onclick: () => host.postMessage({ kind: 'open' }) }, 'Open in the app');
const bar = element('header', { hidden: true }, choices, zoom, open);
const image = element('img', { onload: () => (image.style.minWidth = `${image.naturalWidth * LEAST_SCALE}px`) });
const stage = element('main', { tabIndex: 0 });
let shown: Panel | undefined;

function tellRoom(): void {
  host.postMessage({ kind: 'room', width: zoom.ariaPressed === 'true' ? undefined : stage.clientWidth });
}

function toggleZoom(): void {
  zoom.ariaPressed = String(stage.classList.toggle('zoomed'));
  tellRoom();
}

function controlsOf({ key, tabs, tab, pages }: Panel): HTMLElement[] {
  const indices = pages.map(({ index }) => index);
  const buttons = tabs.map(({ id, label }) =>
    element(
      'button',
      {
        className: 'tab',
        ariaPressed: String(id === tab),
        onclick: () => host.postMessage({ kind: 'view', view: { key, tab: id } }),
      },
      label,
    ),
  );
  const fields = pages.map(({ label, size, index }, i) => {
    const field = element('input', { type: 'number', min: '0', max: String(size - 1), value: String(index) });
    field.onchange = () => {
      if (field.reportValidity())
        host.postMessage({ kind: 'view', view: { key, tab, page: indices.with(i, field.valueAsNumber) } });
    };
    return element('label', { hidden: size === 1 }, label, field, `of ${size}`);
  });
  return [...(buttons.length > 1 ? buttons : []), ...fields];
}

function say(text: string): void {
  stage.style.background = '';
  stage.replaceChildren(element('p', {}, text));
}

function draw(panel: Panel, paper: string): void {
  // New controls would take the focus from the one in use.
  const shapeOf = (of?: Panel): string => JSON.stringify([of?.key, of?.tab, of?.tabs, of?.pages]);
  if (shapeOf(panel) !== shapeOf(shown)) {
    const focused = [...choices.querySelectorAll('button, input')].findIndex(
      (control) => control === document.activeElement,
    );
    choices.replaceChildren(...controlsOf(panel));
    if (focused >= 0 && document.hasFocus())
      choices.querySelectorAll<HTMLElement>('button, input').item(focused)?.focus();
  }
  if (panel.svg === undefined) return say(`${panel.title}: ${panel.note}`);
  if (panel.svg === shown?.svg) return;
  URL.revokeObjectURL(image.src);
  Object.assign(image, {
    alt: panel.title,
    src: URL.createObjectURL(new Blob([panel.svg], { type: 'image/svg+xml' })),
  });
  stage.style.background = paper;
  if (!image.isConnected) stage.replaceChildren(image);
  if (panel.key !== shown?.key) stage.scrollTo(0, 0);
}

addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  stage.ariaBusy = String(data.kind === 'busy');
  if (data.kind === 'busy') return;
  bar.hidden = data.kind === 'blank';
  if (data.kind === 'blank') say(data.text);
  else draw(data.panel, data.paper);
  shown = data.kind === 'picture' ? data.panel : undefined;
});
document.body.append(bar, stage);
say('Checking…');
addEventListener('resize', tellRoom);
tellRoom();
