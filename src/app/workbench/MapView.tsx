import { type CSSProperties, type ReactElement, useMemo, useRef } from 'react';
import type { Stop } from '../../analysis/journey/journey.ts';
import type { KernelMap, MapEdge, MapNode } from '../../analysis/map/map.ts';
import { INFERRED, barHeight, barMarks, exportedMap, mapMarks } from '../../views/map-figure.ts';
import { kindNames, layOut } from '../../views/map-layout.ts';
import type { Box } from '../../views/marks.ts';
import { palettes } from '../../views/palette.ts';
import { Marks } from '../controls/Marks.tsx';
import { useSize } from '../controls/size.ts';
import { useAnswer } from '../state/answer.ts';
import { useExportable } from '../state/exportables.ts';
import { show, showAccess } from '../state/showing.ts';
import { themeOf, useStore } from '../state/store.ts';

/** Below this the text is too small, and the map scrolls instead. */
const leastZoom = 0.8;
const mostZoom = 1.25;

/** The edges that an element takes. A copy's site has one edge, and of an MMA's, the element comes by one. */
function pathOf({ edges, nodes }: KernelMap, stops: readonly Stop[]): Set<number> {
  const [lit, reached] = [new Set<number>(), new Set<number>()];
  for (const { site } of stops) {
    const isFirst = lit.size === 0;
    edges.forEach(({ from, to, sites }, i) => {
      if (
        !sites.includes(site) ||
        !(reached.has(from) || (isFirst && nodes[to].kind !== 'mma' && nodes[from].kind !== 'mma'))
      )
        return;
      lit.add(i);
      reached.add(to);
    });
  }
  return lit;
}

function openNode({ binding, access, atom }: MapNode): void {
  if (atom !== undefined) return void import('../atoms/settings.ts').then(({ settings }) => settings.open({ atom, view: 'threads' }));
  const { report } = useStore.getState();
  if (!report) return;
  if (binding !== undefined) show(report.bindings[binding]);
  else if (access !== undefined) showAccess(report.accesses[access], 'threads');
}

/** A conflict first, then the shared side. */
function openEdge({ verdicts }: MapEdge): void {
  const accesses = useStore.getState().report?.accesses ?? [];
  const verdict =
    verdicts.find(({ tone }) => tone === 'conflict') ??
    verdicts.find(({ access }) => accesses[access].space === 'shared') ??
    verdicts[0];
  showAccess(accesses[verdict.access]);
}

const placeOf = ({ x, y, width, height }: Box): CSSProperties => ({ left: x, top: y, width, height });

export function MapView({ map }: { readonly map: KernelMap }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const room = useSize(host);
  const palette = palettes[useStore(themeOf)];
  const run = useStore((state) => state.run);
  const followed = useStore((state) => state.followed);
  const { value: journey } = useAnswer(
    useMemo(() => run && followed && (() => run.follow(followed.element)), [run, followed]),
  );
  const layout = useMemo(() => layOut(map), [map]);
  const lit = useMemo(() => pathOf(map, journey?.stops ?? []), [map, journey]);
  const layers = useMemo(() => [mapMarks(layout, palette, lit)], [layout, palette, lit]);
  useExportable(
    host,
    useMemo(() => exportedMap(map), [map]),
  );
  const { width = 0, height = 0 } = room ?? {};
  const hasBar = map.buffers.length > 0;
  const zoom = Math.max(
    leastZoom,
    Math.min(mostZoom, width / layout.width, height / layout.height > leastZoom ? height / layout.height : 0.9),
  );
  const notes = [...(map.edges.some(({ isInferred }) => isInferred) ? [INFERRED] : []), ...map.notes];
  return (
    <article className="pane kernel-map" aria-label={`Map of ${map.title}`}>
      <div className="map-scroller" ref={host}>
        <div className="map-sheet" style={{ zoom }}>
          <Marks layers={layers} width={layout.width} height={layout.height} />
          {layout.nodes.map((placed, i) => (
            <button
              key={i}
              type="button"
              style={placeOf(placed)}
              aria-label={[placed.node.name, kindNames[placed.node.kind], ...placed.details].filter(Boolean).join(', ')}
              title={placed.node.name}
              disabled={(placed.node.binding ?? placed.node.access ?? placed.node.atom) === undefined}
              onClick={() => openNode(placed.node)}
            />
          ))}
          {layout.edges.map(({ edge, label, lines }, i) => (
            <button
              key={i}
              type="button"
              style={placeOf(label)}
              aria-label={`${map.nodes[edge.from].name} to ${map.nodes[edge.to].name}: ${lines.map(({ text }) => text).join(', ')}`}
              aria-current={lit.has(i)}
              disabled={edge.verdicts.length === 0}
              onClick={() => openEdge(edge)}
            />
          ))}
        </div>
      </div>
      <footer>
        {hasBar && width > 0 && (
          <Marks layers={[barMarks(map, { x: 0, y: 0, width }, palette)]} width={width} height={barHeight} />
        )}
        <p className="hint">
          {lit.size > 0
            ? `The heavy path is that of ${followed?.name}.`
            : 'Click an array for its threads, or an instruction for its banks.'}{' '}
          {notes.join(' ')}
        </p>
      </footer>
    </article>
  );
}
