import { type ReactElement, useLayoutEffect, useRef, useState } from 'react';
import type { Mark } from '../../views/marks.ts';
import type { Size } from '../../views/scene.ts';
import { svgSurface } from '../../views/surface.ts';

/** Layers of marks as SVG. Whoever shows them also says in words what they show. */
export function Marks({
  layers,
  width,
  height,
}: Size & { readonly layers: readonly (readonly Mark[])[] }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [surface] = useState(svgSurface);
  useLayoutEffect(() => host.current?.replaceChildren(surface.node), [surface]);
  useLayoutEffect(() => surface.draw(layers, { width, height }), [surface, layers, width, height]);
  return <div className="marks" ref={host} aria-hidden="true" />;
}
