import { describe, expect, test } from 'vitest';
import { Footprint } from '../../../src/machine/footprint.ts';
import { execute } from '../../support/program.ts';

// `add` is on line 1, and line 6 is the first of a body. Its lines are joined by |.
function messagesOf(body: string): string[] {
  const { diagnostics } = execute(
    `__global__ void add(int* to, int const* from, int step = 1) { to[threadIdx.x * step] = from[threadIdx.x * step] + 1; }
int main() {
  int *a, *b, *c, *managed, *pinned, pageable[128] = {}; cudaStream_t s, t, apart; cudaEvent_t e;
  cudaMalloc(&a, 512); cudaMalloc(&b, 512); cudaMalloc(&c, 512); cudaMallocManaged(&managed, 512); cudaMallocHost(&pinned, 512); cudaMemcpy(a, pageable, 512, cudaMemcpyHostToDevice);
  cudaStreamCreate(&s); cudaStreamCreate(&t); cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking); cudaEventCreate(&e); memset(pinned, 0, 512);
${body.replaceAll(' | ', '\n')}
}`,
    { file: 'k.cu' },
  );
  return diagnostics.filter(({ message }) => !message.startsWith('no kernel')).map(({ message }) => message);
}

const DOWN = 'cudaMemcpyDeviceToHost';
const FORK = 'cudaStreamBeginCapture(s); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e);';
const JOIN = 'cudaEventRecord(e, t); cudaStreamWaitEvent(s, e);';
const LAUNCH =
  'cudaGraph_t graph; cudaGraphExec_t exec; cudaStreamEndCapture(s, &graph); cudaGraphInstantiate(&exec, graph); cudaGraphLaunch(exec, s);';

describe('work that is ordered has no race', () => {
  test.each([
    ['one stream', 'add<<<1, 32, 0, s>>>(b, a); add<<<1, 32, 0, s>>>(c, b);'],
    [
      'the default stream and a blocking one',
      'add<<<1, 32>>>(b, a); add<<<1, 32, 0, s>>>(c, b); add<<<1, 32>>>(b, c);',
    ],
    [
      'an event',
      'add<<<1, 32, 0, s>>>(b, a); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e); add<<<1, 32, 0, t>>>(c, b);',
    ],
    ['a wait of the host', 'add<<<1, 32, 0, s>>>(b, a); cudaStreamSynchronize(s); add<<<1, 32, 0, apart>>>(c, b);'],
    [
      'an allocation in the same stream',
      'cudaMallocAsync(&c, 512, s); add<<<1, 32, 0, s>>>(c, a); cudaFreeAsync(c, s);',
    ],
    ['two readers', 'add<<<1, 32, 0, s>>>(b, a); add<<<1, 32, 0, t>>>(c, a);'],
    ['halves of a buffer', 'add<<<1, 32, 0, s>>>(a, a); add<<<1, 32, 0, t>>>(a + 32, a + 32);'],
    ['interleaved elements', 'add<<<1, 32, 0, s>>>(a, a, 2); add<<<1, 32, 0, t>>>(a + 1, a + 1, 2);'],
    ['one result from two streams', 'add<<<1, 32, 0, s>>>(b, a); add<<<1, 64, 0, t>>>(b, a);'],
    ['managed memory after a wait', 'add<<<1, 32>>>(managed, a); cudaDeviceSynchronize(); int x = managed[3];'],
    [
      'managed memory after a copy',
      `add<<<1, 32>>>(managed, a); cudaMemcpy(pageable, a, 4, ${DOWN}); int x = managed[3];`,
    ],
    ['another part of managed memory', 'add<<<1, 32>>>(managed, a); managed[40] = 1;'],
    ['a copy into pageable memory', `cudaMemcpyAsync(pageable, a, 512, ${DOWN}, s); int x = pageable[0];`],
    [
      'a query',
      `cudaMemcpyAsync(pinned, a, 512, ${DOWN}, s); cudaEventRecord(e, s); while (cudaEventQuery(e)); int x = *pinned;`,
    ],
    [
      'a graph whose branches join',
      `${FORK} add<<<1, 32, 0, t>>>(b, a); ${JOIN} add<<<1, 32, 0, s>>>(c, b); ${LAUNCH}`,
    ],
    ['one graph in two streams', `${FORK} ${JOIN} add<<<1, 32, 0, s>>>(a, a); ${LAUNCH} cudaGraphLaunch(exec, t);`],
    [
      'a flag that the host polls',
      'add<<<1, 32>>>(managed, a); add<<<1, 1>>>(pinned, a); while (!*(volatile int*)pinned); int x = *managed;',
    ],
  ])('%s', (_what, body) => expect(messagesOf(body)).toEqual([]));
});

describe('work that is not is reported', () => {
  test.each([
    [
      'two streams',
      'add<<<1, 32, 0, s>>>(b, a); | add<<<1, 32, 0, t>>>(c, b + 0);',
      'race on b[0] between streams: thread 0 of block (0,0,0) reads it, and the launch of `add` on line 6 writes it in another stream',
    ],
    [
      'an event that was recorded too early',
      `cudaEventRecord(e, s); | add<<<1, 32, 0, s>>>(b + 8, a); cudaStreamWaitEvent(t, e); | cudaMemcpyAsync(pinned, b, 512, ${DOWN}, t);`,
      'race on b[8] between streams: the copy reads it, and the launch of `add` on line 7 writes it in another stream',
    ],
    [
      'a stream that does not wait for the default one',
      'cudaMemset(b, 0, 512); | add<<<1, 32, 0, apart>>>(c, b);',
      'race on b[0] between streams: thread 0 of block (0,0,0) reads it, and the fill on line 6 writes it in another stream',
    ],
    [
      'an allocation in another stream',
      'cudaMallocAsync(&c, 512, s); | add<<<1, 32, 0, t>>>(c, a);',
      'race on c[0] between streams: thread 0 of block (0,0,0) writes it, and the allocation on line 6 writes it in another stream',
    ],
    [
      'a release in another stream',
      'add<<<1, 32, 0, s>>>(b, a); | cudaFreeAsync(b, t);',
      'race on b[0] between streams: cudaFreeAsync writes it, and the launch of `add` on line 6 writes it in another stream',
    ],
    [
      "thrust's copy to the host",
      'thrust::device_vector<int> d(32); add<<<1, 32, 0, apart>>>(thrust::raw_pointer_cast(d.data()), a); | thrust::host_vector<int> h = d;',
      'race on d[0]: the host reads it before it has waited for the launch of `add` on line 6, which writes it',
    ],
    [
      'two branches of a graph',
      `${FORK} add<<<1, 32, 0, t>>>(b, a); | add<<<1, 32, 0, s>>>(c, b); ${JOIN} ${LAUNCH}`,
      "race on b[0] between streams: thread 0 of block (0,0,0) reads it, and the graph's node on line 6 writes it in another stream",
    ],
    [
      'a launch that repeats an earlier one',
      'add<<<1, 32, 0, s>>>(b, pinned); cudaDeviceSynchronize(); | add<<<1, 32, 0, s>>>(b, pinned); | cudaSetDevice(0); pinned[2] = 1;',
      'race on pinned[2]: the host writes it before it has waited for the launch of `add` on line 7, which reads it',
    ],
    [
      'managed memory',
      'add<<<1, 32>>>(managed, a); | int x = managed[3];',
      'race on managed[3]: the host reads it before it has waited for the launch of `add` on line 6, which writes it',
    ],
    [
      'a wait for the wrong stream',
      'cudaMemcpyAsync(b, pinned, 512, cudaMemcpyHostToDevice, s); cudaStreamSynchronize(t); | pinned[5] = 1;',
      'race on pinned[5]: the host writes it before it has waited for the copy on line 6, which reads it',
    ],
  ])('%s', (_what, body, message) => expect(messagesOf(body).map((text) => text.split('. ')[0])).toEqual([message]));
});

test('a footprint finds the first byte that it has, across its pages', () => {
  const footprint = new Footprint();
  footprint.add(4090, 4099);
  footprint.add(20_003, 20_004);
  const ranges = [
    [0, 4090],
    [0, 5000],
    [4098, 5000],
    [4099, 20_003],
    [4099, 30_000],
  ];
  expect(ranges.map(([from, to]) => footprint.firstIn(from, to))).toEqual([-1, 4090, 4098, -1, 20_003]);
});
