import { type D3ZoomEvent, pointer, select, zoom, zoomIdentity } from 'd3';
import type { Point } from './camera.ts';

export interface Movable {
  zoomBy(factor: number, at: Point): void;
  panBy(x: number, y: number): void;
}

/** d3-zoom reads the gestures. Its own transform would scale the gutters too, so only its changes are used. */
export function readGestures(host: HTMLElement, target: Movable, moved: (at: Point) => void): void {
  // In a page that scrolls, the wheel and one finger belong to the page.
  const isInFlow = (): boolean => host.closest('.in-flow') !== null;
  let last = zoomIdentity;
  const gestures = zoom<HTMLElement, unknown>()
    .clickDistance(4)
    .filter((event: MouseEvent | TouchEvent) => {
      if ('touches' in event) return !isInFlow() || event.touches.length > 1;
      return event.type === 'wheel' ? event.ctrlKey || !isInFlow() : !event.ctrlKey && event.button === 0;
    })
    .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      const factor = transform.k / last.k;
      const at = pointer(sourceEvent?.touches?.[0] ?? sourceEvent, host);
      if (Math.abs(factor - 1) > 1e-9) target.zoomBy(factor, at);
      else target.panBy(transform.x - last.x, transform.y - last.y);
      last = transform;
      moved(at);
    })
    .on('end', () => select(host).property('__zoom', (last = zoomIdentity)));
  select(host).call(gestures).on('dblclick.zoom', null);
}
