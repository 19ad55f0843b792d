import type { ThreadBlock } from '../../machine/block.ts';
import type { Dim3 } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { partyOf, threadsName } from '../../machine/fault.ts';
import { roundLabel } from '../../machine/trace.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { asPicture } from '../pictures/drawing.ts';
import { gridOf } from '../pictures/grid.ts';
import { CELL, type Picture } from '../pictures/picture.ts';
import { windowOf } from '../pictures/window.ts';
import { type ListedFault, buildTimeline } from '../timeline/build.ts';
import { type Event, EventLog } from '../timeline/event-log.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Judgement } from './judgement.ts';
import type { Values, ValuesRequest, Writer } from './result.ts';
import { Scene } from './scene.ts';
import type { Program } from './size.ts';
import { type Held, type Subject, threadAt } from './subject.ts';

// Questions about a finished launch, answered by running one block of it again.

const MOST_CELLS = 1 << 19;
const MOST_VISITS = 4096;

function blank(title: string, note: string): Picture {
  return asPicture(title, '', { grids: [], notes: [note] });
}

/** An operand as memory holds it now. */
function pictureOfOperand({ name, matrix }: Held, request: ValuesRequest, judgement?: Judgement): Picture {
  const { layout, pointer, shape, type } = matrix;
  // It opens on the first wrong cell.
  const [row = 0, column = 0, ...batch] = judgement?.summary.first.at(0)?.cell ?? [];
  const { origin = [row - (row % 64), column - (column % 64)], page = batch } = request;
  const window = windowOf(layout.shape, { origin, page }, ['rows', 'columns', 'batch'], MOST_CELLS);
  const { rows, columns, pages } = window;
  const indices = new Float64Array(window.cells).map((_, cell) =>
    matrix.indexOf([
      rows.start + Math.floor(cell / columns.count),
      columns.start + (cell % columns.count),
      pages.at(0)?.index ?? 0,
    ]),
  );
  const contents = {
    values: indices.map((index) => matrix.at(index) ?? NaN),
    states: Uint8Array.from(
      indices,
      (index) => judgement?.states[index] || (matrix.at(index) === undefined ? CELL.unknown : CELL.known),
    ),
    expected: judgement && indices.map((index) => judgement.expected[index]),
  };
  const grid = gridOf(
    name,
    new Tensor(pointer, layout),
    window,
    indices.map((index) => matrix.bitOf(index)),
    name,
  );
  return asPicture(name, `${shape.join('×')} ${type.name}`, { pages, grids: [{ ...grid, contents }] });
}

/** The innermost statement on that line, or else the next one that runs, or else the last. */
function statementAt(spans: readonly Span[], file: string, line: number): Span | undefined {
  const here = spans.filter((span) => span.file === file).sort((a, b) => a.line - b.line || a.column - b.column);
  return (
    here.findLast((span) => span.line <= line && line <= span.endLine) ??
    here.find((span) => span.line > line) ??
    here.at(-1)
  );
}

/** The names in a statement, those that it most likely changes first: what it assigns to, or else its last argument. */
function namesIn({ text, options }: Program, { file, line, endLine }: Span): string[] {
  const lines = (options.files?.[file] ?? (file === (options.file ?? file) ? text : ''))
    .split(/\r\n?|\n/)
    .slice(line - 1, endLine);
  const statement = lines.map((own) => own.replace(/(\/\/|#).*/, '')).join(' ');
  const names = statement.match(/[A-Za-z_][\w.]*/g) ?? [];
  return /[^=!<>]=(?!=)/.test(statement) ? names : names.toReversed();
}

export class Replayer {
  /** For the block that was last looked into, a label for each run of each statement. */
  private itinerary: { readonly block: string; readonly visits: Map<Span, string[]> } | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly program: Program,
    /** Those of this launch. */
    private readonly faults: readonly ListedFault[],
    private readonly judgement?: Judgement,
  ) {}

  operand(name: string | undefined): Held | undefined {
    return this.subject.operands.find(({ aliases }) => name !== undefined && aliases.includes(name));
  }

  private *visitsIn(block: Dim3): Run<Map<Span, string[]>> {
    if (this.itinerary?.block === block.join()) return this.itinerary.visits;
    const { m } = this.subject.running;
    const visits = new Map<Span, string[]>();
    yield* this.subject.replay(block, {
      ran(span) {
        const labels = visits.get(span) ?? [];
        const parts = [roundLabel(m.round), m.mask.count < m.mask.lanes ? threadsName(m.mask) : ''];
        if (labels.length < MOST_VISITS) labels.push(parts.filter(Boolean).join('; '));
        visits.set(span, labels);
      },
    });
    this.itinerary = { block: block.join(), visits };
    return visits;
  }

  private atEnd(request: ValuesRequest): Values {
    const { subject, judgement } = this;
    const { operands } = subject;
    const shown =
      this.operand(request.name) ?? judgement?.output ?? operands.find(({ isWritten }) => isWritten) ?? operands.at(0);
    const picture = shown
      ? pictureOfOperand(shown, request, shown === judgement?.output ? judgement : undefined)
      : blank('', 'This launch is given no global memory. Stop at a line to see its other tensors.');
    return { name: shown?.name ?? '', names: operands.map(({ name }) => name), picture };
  }

  *values(request: ValuesRequest): Run<Values> {
    const { subject } = this;
    if (!request.at) return this.atEnd(request);
    const { m, launch } = subject.running;
    const block = this.inGrid(request.at.block);
    const all = yield* this.visitsIn(block);
    const span = statementAt(
      [...all.keys()],
      request.at.file ?? this.program.options.file ?? launch.file,
      request.at.line,
    );
    const visits = span && all.get(span);
    let found: Values = { name: '', names: [], picture: blank('', 'The kernel runs no statement in this file.') };
    if (!span || !visits) return found;
    const stop = { span, visit: Math.min(request.at.visit, visits.length - 1), visits };
    const scene = new Scene();
    let seen = 0;
    const look = (): Values => {
      const names = [...new Set([...scene.names, ...subject.operands.map(({ name }) => name)])];
      const numbers = scene.numberNames.filter((number) => !names.includes(number));
      const name =
        numbers.find((number) => number === request.name) ??
        [request.name, ...namesIn(this.program, span), scene.names.at(-1), names[0]].find((wanted) =>
          names.includes(wanted ?? ''),
        ) ??
        '';
      const operand = this.operand(name);
      const picture = scene.picture(name, m.mask, request) ?? (operand && pictureOfOperand(operand, request));
      return {
        name,
        names: [...names, ...numbers],
        stop,
        picture: picture ?? blank(name, 'No tensor or array exists here yet.'),
      };
    };
    yield* subject.replay(block, {
      named: (name, value) => scene.add(name, value, m.mask),
      ran: (ran) => ran === span && seen++ === stop.visit && (found = look()),
    });
    return found;
  }

  private inGrid(block: Dim3): Dim3 {
    const [x, y, z] = block.map((index, i) => Math.min(index, (this.subject.running.launch.grid?.[i] ?? Infinity) - 1));
    return [x, y, z];
  }

  /** Of a block and its cluster, by default that of the first fault. A block of another cluster that it races with is there too. */
  *timeline(wanted?: Dim3): Run<Timeline> {
    const { m, launch, grid } = this.subject.running;
    const block = this.inGrid(wanted ?? this.faults.at(0)?.parties[0].block ?? launch.block);
    const clusterOf = (index: Dim3): string => index.map((n, i) => Math.floor(n / grid.clusterDim[i])).join();
    const faults = this.faults.filter(({ parties }) =>
      parties.some((party) => clusterOf(party.block) === clusterOf(block)),
    );
    const parties = faults.flatMap((fault) => fault.parties);
    const other = parties.find((party) => clusterOf(party.block) !== clusterOf(block));
    const events: Event[][] = [];
    for (const member of other ? [block, other.block] : [block]) {
      const isWatched = ({ index }: ThreadBlock): boolean => clusterOf(index) === clusterOf(member);
      const log = new EventLog(m, isWatched, new Set(parties.map(({ span }) => span)));
      yield* this.subject.replayCluster(member, log);
      // A launch may start again, with other blocks or groups of threads.
      events.push(log.events.filter((event) => event.block.cluster === log.events.at(-1)?.block.cluster));
    }
    return buildTimeline(launch.kernel, block, events.flat(), faults);
  }

  /** The last write of a cell of an operand. */
  *writer(name: string, cell: readonly number[]): Run<Writer | undefined> {
    const { subject } = this;
    const { m } = subject.running;
    const matrix = this.operand(name)?.matrix;
    if (!matrix) return undefined;
    const [{ buffer }, bit] = [matrix.pointer, matrix.bitOf(matrix.indexOf(cell))];
    let found: Writer | undefined;
    for (const block of subject.blocksAround(buffer, bit)) {
      const visits = new Map<Span, number>();
      yield* subject.replay(block, {
        ran: (span) => visits.set(span, (visits.get(span) ?? 0) + 1),
        touched({ writes, pointer, at, bits, mask = m.mask }) {
          const thread = writes && pointer.buffer === buffer ? threadAt(at, bits, mask, bit) : -1;
          if (thread < 0) return;
          const visit = [...visits].find(([statement]) => encloses(statement, m.span))?.[1] ?? 0;
          found = { ...partyOf(block, thread, m), round: roundLabel(m.round), visit };
        },
      });
      if (found) break;
    }
    return found;
  }
}
