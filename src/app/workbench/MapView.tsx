import { type CSSProperties, type ReactElement, useMemo, useRef } from 'react';
import type { Stop } from '../../analysis/journey/journey.ts';
import type { KernelMap, MapEdge } from '../../analysis/map/map.ts';
import { INFERRED, barHeight, barMarks, exportedMap, mapMarks } from '../../views/map-figure.ts';
import { DETAILS, fitted, layOut, linesOf } from '../../views/map-layout.ts';
import type { Box } from '../../views/marks.ts';
import { palettes } from '../../views/palette.ts';
import { Marks } from '../controls/Marks.tsx';
import { useSize } from '../controls/size.ts';
import { useAnswer } from '../state/answer.ts';
import { useExportable } from '../state/exportables.ts';
import { show, showAccess } from '../state/showing.ts';
import { themeOf, useStore } from '../state/store.ts';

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

/** A conflict first, then the shared side. An instruction with no count shows its operand, or else its line. */
function openEdge({ verdicts, binding, source }: MapEdge): void {
  const { accesses = [], bindings = [] } = useStore.getState().report ?? {};
  const verdict =
    verdicts.find(({ tone }) => tone === 'conflict') ??
    verdicts.find(({ access }) => accesses[access].space === 'shared') ??
    verdicts.at(0);
  if (verdict) showAccess(accesses[verdict.access]);
  else if (binding !== undefined) show(bindings[binding]);
  else if (source) useStore.setState({ reveal: { ...source, focus: false } });
}

function openNode({ nodes, edges }: KernelMap, index: number): void {
  const { report } = useStore.getState();
  const { binding, access, atom } = nodes[index];
  const edge = edges.find(({ from, to, source }) => source && (from === index || to === index));
  if (!report) return;
  if (atom !== undefined)
    void import('../atoms/settings.ts').then(({ settings }) => settings.open({ atom, view: 'threads' }));
  else if (binding !== undefined) show(report.bindings[binding]);
  else if (access !== undefined) showAccess(report.accesses[access], 'threads');
  else if (edge) openEdge(edge);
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
  const layouts = useMemo(() => DETAILS.map((detail) => layOut(map, { detail })), [map]);
  const { width = 0, height = 0 } = room ?? {};
  const { layout, zoom } = fitted(layouts, { width, height });
  const lit = useMemo(() => pathOf(map, journey?.stops ?? []), [map, journey]);
  const layers = useMemo(() => [mapMarks(layout, palette, lit)], [layout, palette, lit]);
  useExportable(
    host,
    useMemo(() => exportedMap(map), [map]),
  );
  const hasBar = map.buffers.length > 0;
  const nodeLabel = (i: number): string => {
    const { node, caption, details } = layouts[0].nodes[i];
    return [node.name, caption, ...details].filter(Boolean).join(', ');
  };
  const edgeLabel = (edge: MapEdge): string =>
    `${map.nodes[edge.from].name} to ${map.nodes[edge.to].name}: ${linesOf(edge)
      .map(({ text }) => text)
      .join(', ')}`;
  const notes = [...(map.edges.some(({ isInferred }) => isInferred) ? [INFERRED] : []), ...map.notes];
  return (
    <article className="pane kernel-map" aria-label={`Map of ${map.title}`}>
      <div className="map-scroller" ref={host}>
        <div className="map-sheet" style={{ zoom, visibility: room ? undefined : 'hidden' }}>
          <Marks layers={layers} width={layout.width} height={layout.height} />
          {layout.nodes.map((placed, i) => (
            <button
              key={i}
              type="button"
              style={placeOf(placed)}
              aria-label={nodeLabel(i)}
              title={nodeLabel(i)}
              onClick={() => openNode(map, i)}
            />
          ))}
          {layout.edges.map(({ edge, label, lines }, i) => (
            <button
              key={i}
              type="button"
              style={placeOf(label)}
              aria-label={edgeLabel(edge)}
              title={edgeLabel(edge)}
              aria-current={lit.has(i)}
              disabled={lines.length === 0 || !edge.source}
              onClick={() => openEdge(edge)}
            />
          ))}
        </div>
      </div>
      <footer>
        {hasBar && width > 0 && (
          <Marks layers={[barMarks(map, { x: 0, y: 0, width }, palette)]} width={width} height={barHeight(map)} />
        )}
        <p className="hint">
          {lit.size > 0
            ? `The heavy path is that of ${followed?.name}.`
            : map.notes.length === 0 && 'Click an array for its threads, or an instruction for its banks.'}{' '}
          {notes.join(' ')}
        </p>
      </footer>
    </article>
  );
}
