import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { checkHostRange } from '../../../machine/guard.ts';
import type { Machine } from '../../../machine/machine.ts';
import { ensuring } from '../../../machine/step.ts';
import { DEFAULT_STREAM, type Streams, handleOf } from '../../../machine/streams.ts';
import { Address, type Value, intValue } from '../../../machine/value.ts';
import { Pointer } from '../../../tensor/iterator.ts';

// The calls of the runtime that order streams, events and the host.

const NON_BLOCKING = 1;

function ordering(signature: string, body: (streams: Streams, first: number, second: number) => void): Definition {
  return fn(signature, '', (c) => {
    if (!c.m.launch) body(c.m.streams, handleOf(c.args[0]), handleOf(c.args[1]));
    return intValue(0);
  });
}

/** A copy or a fill with no stream of its own. The host waits for it, unless it stays within device memory. */
export function inDefaultStream(name: 'the copy' | 'the fill', run: (c: Call) => Value): (c: Call) => Value {
  return (c) => {
    const { streams, span } = c.m;
    if (streams.current) return run(c);
    const result = ensuring(() => run(c), streams.begin(DEFAULT_STREAM, name, span)) as Value;
    const isOnDevice = c.args.every(
      (arg) => !(arg instanceof Address) && (!(arg instanceof Pointer) || arg.buffer.owner === 'device'),
    );
    if (!isOnDevice) streams.awaitStream(DEFAULT_STREAM);
    return result;
  };
}

/** An allocation or a release in stream order counts as a write of the whole buffer in that stream. */
export function useInStream(m: Machine, stream: Value | undefined, name: string, pointer: Pointer): void {
  const { held, bits, freed } = pointer.buffer;
  if (m.launch || !held || freed) return;
  ensuring(
    () => checkHostRange(m, pointer.with({ at: 0 }), bits / 8, true, false),
    m.streams.begin(handleOf(stream), name, m.span),
  );
}

/** A query finds the work done, as a loop around it would. */
export const cudaStreamFunctions: readonly Definition[] = [
  ordering('__create_stream(stream, flags)', (all, stream, flags) => all.create(stream, flags !== NON_BLOCKING)),
  ordering('__record_event(event, stream)', (all, event, stream) => all.record(event, stream)),
  ordering('__hold_stream(stream, event)', (all, stream, event) => all.hold(stream, event)),
  ...['Synchronize', 'Query'].flatMap((verb) => [
    ordering(`cudaStream${verb}(stream)`, (all, stream) => all.awaitStream(stream)),
    ordering(`cudaEvent${verb}(event)`, (all, event) => all.awaitEvent(event)),
  ]),
];
