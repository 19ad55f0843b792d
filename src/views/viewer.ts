import { pointer, select, sum } from 'd3';
import type { Grid, Picture } from '../analysis/pictures/picture.ts';
import { frameMarks } from './axes.ts';
import {
  type Point,
  cellAt,
  confine,
  fittedCamera,
  heldCamera,
  openingCamera,
  revealingCamera,
  sceneFor,
  zoomedCamera,
} from './camera.ts';
import { cellMarks } from './cells.ts';
import type { Spot } from './element.ts';
import { gridFills } from './fills.ts';
import { type Highlights, highlightMarks, positionMarks } from './highlights.ts';
import { cellCount } from './holders.ts';
import type { Style } from './labels.ts';
import type { Mark } from './marks.ts';
import { type Overview, overviewCell, overviewMarks, overviewOf } from './overview.ts';
import { type Camera, type Panel, type Scene, type Size, panels, sceneSize, trackStart } from './scene.ts';
import { type Surface, canvasSurface, svgSurface } from './surface.ts';

export interface ViewerEvents {
  hover(spot: Spot | undefined, at: Point): void;
  pick(spot: Spot | undefined): void;
}

const mostSvgCells = 640;
/** The labels of more cells than this take most of a frame, and are too small to read while they grow. */
const mostLabelledInZoom = 2000;
const zoomRest = 120;

function outline(picture: Picture): string {
  return picture.arrangement + picture.grids.map((grid) => `${grid.rows.count}×${grid.columns.count}`).join();
}

/** A picture that fills its host element, with pan, zoom and pointer events. */
export class Viewer {
  private picture?: Picture;
  private style?: Style;
  private scene?: Scene;
  private surface?: Surface;
  private highlights: Highlights = {};
  /** The host's size, and the part of it that the overview leaves. */
  private room: Size = { width: 0, height: 0 };
  private viewport = this.room;
  private overview?: Overview;
  /** Until the user pans or zooms, a function chooses the camera, and it follows the viewport's size. */
  private aim: Camera | typeof openingCamera = openingCamera;
  private fills = new Map<Grid, Uint32Array>();
  private base?: { panels: Panel[]; cells: Mark[]; frames: Mark[] };
  private frame = 0;
  /** Set until the zoom has been at rest for a moment. */
  private zooming?: ReturnType<typeof setTimeout>;
  private readonly gestures: ReturnType<typeof setTimeout>;
  private readonly observer: ResizeObserver;

  constructor(
    private readonly host: HTMLElement,
    events: ViewerEvents,
  ) {
    this.observer = new ResizeObserver(() => {
      this.room = { width: host.clientWidth, height: host.clientHeight };
      this.scene = this.picture && sceneFor(this.picture, this.room);
      this.base = undefined;
      this.draw();
    });
    this.observer.observe(host);

    // Panning and zooming load after the picture is drawn. Its buttons and keys work without them.
    this.gestures = setTimeout(() => {
      import('./gestures.ts').then(
        ({ readGestures }) => this.picture && readGestures(host, this, (at) => events.hover(this.spotAt(at), at)),
        () => undefined,
      );
    }, 50);
    select(host)
      .on('pointermove.viewer', (event) => events.hover(this.spotAt(pointer(event, host)), pointer(event, host)))
      .on('pointerleave.viewer', () => events.hover(undefined, [0, 0]))
      .on('click.viewer', (event) => {
        const at = pointer(event, host);
        if (this.overview && at[0] >= this.viewport.width) this.centreOn(overviewCell(this.overview, at));
        else events.pick(this.spotAt(at));
      });
  }

  /** The camera stays where it is if the grids have the same sizes as before. */
  show(picture: Picture, style: Style): void {
    if (!this.surface || !this.picture || outline(picture) !== outline(this.picture)) {
      this.aim = openingCamera;
      this.surface = sum(picture.grids, cellCount) <= mostSvgCells ? svgSurface() : canvasSurface();
      this.surface.node.setAttribute('aria-hidden', 'true');
      this.host.replaceChildren(this.surface.node);
    }
    this.picture = picture;
    this.style = style;
    this.scene = sceneFor(picture, this.room);
    this.fills = new Map(
      picture.grids.map((grid) => [grid, gridFills(grid, style.colouring, style.palette, style.thread)]),
    );
    this.base = undefined;
    this.draw();
  }

  highlight(highlights: Highlights): void {
    this.highlights = highlights;
    this.schedule();
  }

  fit(): void {
    this.move(() => fittedCamera);
  }

  frameHeld(): void {
    this.aim = heldCamera;
    this.base = undefined;
    this.draw();
  }

  /** Unlike `fit`, it works before the viewport is measured. */
  frameWhole(): void {
    this.aim = fittedCamera;
    this.base = undefined;
    this.draw();
  }

  zoomBy(factor: number, at: Point = [this.viewport.width / 2, this.viewport.height / 2]): void {
    clearTimeout(this.zooming);
    this.zooming = setTimeout(() => {
      this.zooming = this.base = undefined;
      this.schedule();
    }, zoomRest);
    this.move((scene, camera) => zoomedCamera(scene, this.viewport, camera, factor, at));
  }

  panBy(x: number, y: number): void {
    this.move((_, camera) => ({ cell: camera.cell, x: camera.x + x, y: camera.y + y }));
  }

  reveal({ grid, cell }: Spot): void {
    this.move((scene, camera) => {
      const next = revealingCamera(scene, this.viewport, camera, grid, cell);
      if (next.x === camera.x && next.y === camera.y) return this.aim;
      // A step moves the view by a cell. A jump brings the cell well inside it.
      const further = (by: number, length: number): number =>
        Math.abs(by) > 1.5 * camera.cell ? (Math.sign(by) * length) / 3 : 0;
      const { width, height } = this.viewport;
      const [x, y] = [next.x + further(next.x - camera.x, width), next.y + further(next.y - camera.y, height)];
      return revealingCamera(scene, this.viewport, { ...next, x, y }, grid, cell);
    });
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.gestures);
    clearTimeout(this.zooming);
    this.picture = undefined;
    this.observer.disconnect();
    select(this.host).on('.zoom .viewer', null);
    this.host.replaceChildren();
  }

  private centreOn([row, column]: Point): void {
    this.move((scene, { cell }) => ({
      cell,
      x: this.viewport.width / 2 - trackStart(scene.columns, 0, cell) - column * cell,
      y: this.viewport.height / 2 - trackStart(scene.rows, 0, cell) - row * cell,
    }));
  }

  private camera(scene: Scene): Camera {
    return typeof this.aim === 'function' ? this.aim(scene, this.viewport) : confine(scene, this.viewport, this.aim);
  }

  private spotAt(point: Point): Spot | undefined {
    return this.scene && cellAt(this.scene, this.viewport, this.camera(this.scene), point);
  }

  private move(next: (scene: Scene, camera: Camera) => Viewer['aim']): void {
    if (!this.scene || this.viewport.width === 0) return;
    this.aim = next(this.scene, this.camera(this.scene));
    this.base = undefined;
    this.schedule();
  }

  private schedule(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    const { scene, style, surface, room } = this;
    if (!scene || !style || !surface || room.width === 0) return;
    if (!this.base) {
      this.overview = this.aim === fittedCamera || this.aim === heldCamera ? undefined : overviewOf(scene, room);
      this.viewport = { ...room, width: this.overview?.left ?? room.width };
    }
    const { viewport, overview } = this;
    const camera = this.camera(scene);
    if (!this.base) {
      const inView = panels(scene, camera, viewport);
      const count = sum(inView, ({ range }) => (range.right - range.left) * (range.bottom - range.top));
      const isLabelled = this.zooming === undefined || count <= mostLabelledInZoom;
      const cells = inView.flatMap((panel) =>
        cellMarks(panel, this.fills.get(panel.grid) ?? new Uint32Array(), style, isLabelled),
      );
      const frames = inView.flatMap((panel) => frameMarks(panel, style.palette));
      if (!overview) frames.push(...positionMarks(camera, sceneSize(scene, camera.cell), viewport, style.palette));
      if (overview && inView.length > 0)
        frames.push(
          ...overviewMarks(overview, inView[0], this.fills.get(inView[0].grid) ?? new Uint32Array(), style.palette),
        );
      this.base = { panels: inView, cells, frames };
    }
    const highlights = this.base.panels.flatMap((panel) => highlightMarks(panel, this.highlights, style.palette));
    surface.draw([this.base.cells, highlights, this.base.frames], room);
  }
}
