import { describe, expect, test } from 'vitest';
import { execute, messages } from '../../support/program.ts';

// Line 3 is the first of a body. Its lines are joined by |.
function launched(body: string, threads = 64, cluster = 1): ReturnType<typeof execute> {
  return execute(
    `__global__ void k(int* out, int const* in) {
  int t = threadIdx.x, w = t / 32; __shared__ int s[128]; __shared__ uint64_t bar[2];
${body.replaceAll(' | ', '\n')}
}
int main() {
  int *out, *in; cudaMallocManaged(&out, 512); cudaMallocManaged(&in, 512);
  for (int i = 0; i < 128; ++i) { out[i] = 0; in[i] = i; }
  cutlass::launch_kernel_on_cluster({dim3(${cluster}), dim3(${threads}), dim3(${cluster})}, k, out, in); cudaDeviceSynchronize();
  printf("%d %d", out[0], out[${threads - 1}]);
}`,
    { file: 'k.cu' },
  );
}

const INIT = 'if (t == 0) { __mbarrier_init(bar, 32); __mbarrier_init(bar + 1, 32); } __syncthreads();';
const FETCH = '__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit();';
const named = (kind: string, id: number): string => `asm volatile("bar.${kind} ${id}, 64;");`;

const RIGHT: readonly (readonly [what: string, body: string, printed: string, threads?: number, cluster?: number])[] = [
  ['a barrier', 's[t] = t; __syncthreads(); out[t] = s[63 - t];', '63 0'],
  ['a thread that reads its own', 's[t] = t; s[t] += 1; out[t] = s[t];', '1 64'],
  ['__syncwarp within a warp', 's[t] = t; __syncwarp(); out[t] = s[t ^ 1];', '1 62'],
  [
    'a tree reduction',
    's[t] = t; __syncthreads(); for (int n = 32; n; n /= 2) { if (t < n) s[t] += s[t + n]; if (n > 32) __syncthreads(); else __syncwarp(); } __syncthreads(); out[t] = s[0];',
    '2016 2016',
  ],
  ['a shuffle in PTX', 'int x; asm("shfl.sync.bfly.b32 %0, %1, 3, 31, -1;" : "=r"(x) : "r"(t)); out[t] = x;', '3 60'],
  ['a reduction over a warp', 'out[t] = __reduce_add_sync(~0u, t);', '496 1520'],
  ['the same value from all threads', 's[0] = 7; __syncthreads(); out[t] = s[0];', '7 7'],
  ['neighbouring bytes of one word', '((char*)s)[t] = t; __syncthreads(); out[t] = ((char*)s)[63 - t];', '63 0'],
  ['atomics', 'if (!t) s[0] = 0; __syncthreads(); out[t] = atomicAdd(s, 2);', '0 126'],
  ['a barrier after an early return', 'if (t >= 40) return; s[t] = t; __syncthreads(); out[t] = s[39 - t];', '39 0'],
  [
    'a barrier in each arm',
    'if (w) { s[t] = t; __syncthreads(); } else { __syncthreads(); out[t] = s[t + 32]; }',
    '32 0',
  ],
  [
    'a named barrier',
    `if (w == 0) { ${named('sync', 1)} out[t] = s[t + 32]; } if (w == 1) { s[t] = t; ${named('arrive', 1)} }`,
    '32 0',
    96,
  ],
  ['a waited cp.async', `${FETCH} __pipeline_wait_prior(0); __syncthreads(); out[t] = s[63 - t];`, '63 0'],
  [
    'the older of two groups',
    `${FETCH} __pipeline_memcpy_async(s + 64 + t, in, 4); __pipeline_commit(); __pipeline_wait_prior(1); out[t] = s[t];`,
    '0 63',
  ],
  [
    'an mbarrier',
    `${INIT} if (w == 0) { __mbarrier_wait(bar, 0); out[t] = s[t + 32]; } else { s[t] = t; __mbarrier_arrive(bar); }`,
    '32 0',
  ],
  [
    'a loop on try_wait',
    `${INIT} if (w == 0) { while (!__mbarrier_try_wait(bar, 0)) {} out[t] = s[t + 32]; } if (w == 1) { s[t] = t; __mbarrier_arrive(bar); }`,
    '32 0',
  ],
  [
    'a peek that fails',
    `${INIT} if (w == 0) { out[t] = 5 + __mbarrier_try_wait(bar, 0); __mbarrier_arrive(bar + 1); } else { __mbarrier_wait(bar + 1, 0); __mbarrier_arrive(bar); }`,
    '5 0',
  ],
  [
    'a consumer that waits for a later round',
    `${INIT} for (int i = 0; i < 2; ++i) { if (w) { if (i) { s[t] = 9; __mbarrier_arrive(bar); } } else if (!i) { __mbarrier_wait(bar, 0); out[t] = s[t + 32]; } }`,
    '9 0',
  ],
  [
    'roles in a switch, printing once',
    `${INIT} if (!t) printf("x "); switch (w) { case 0: __mbarrier_wait(bar, 0); out[t] += 1; break; default: __mbarrier_arrive(bar); }`,
    'x 1 0',
  ],
  [
    'a wait on another lane',
    'if (!t) __mbarrier_init(bar, 1); __syncthreads(); if (t == 0) { __mbarrier_wait(bar, 0); out[0] = s[0]; } if (t == 1) { s[0] = 4; __mbarrier_arrive(bar); }',
    '4 0',
  ],
  [
    'cp.async on an mbarrier',
    `${INIT} if (w) { ${FETCH} __pipeline_arrive_on(bar); __mbarrier_arrive(bar); } else { __mbarrier_wait(bar, 0); out[t] = s[t + 32]; }`,
    '32 0',
  ],
  [
    'an arrival from another block',
    `${INIT} cute::cluster_sync(); if (blockIdx.x == 0) { __mbarrier_wait(bar, 0); out[t] += 10; } else { out[t] = 1; __mbarrier_arrive(bar, 1, 0); }`,
    '11 11',
    32,
    2,
  ],
  [
    'global memory after a barrier',
    'out[t] = t; __syncthreads(); int x = out[63 - t]; __syncthreads(); out[t] = x;',
    '63 0',
  ],
  ['one value from every block', 'out[0] = in[5];', '5 0', 64, 2],
  [
    'a flag in shared memory',
    `volatile int* flag = s + 127; if (!t) *flag = 0; __syncthreads();
     if (w) { s[t] = t; __threadfence_block(); __syncwarp(); if (t == 32) *flag = 1; } else { while (!*flag); out[t] = s[t + 32]; }`,
    '32 0',
  ],
  [
    'a flag that releases',
    `int seen = 0; if (w) { out[t] = t; __syncwarp(); if (t == 32) asm("st.release.gpu.b32 [%0], 1;" ::"l"(out + 99)); }
     else { for (int i = 0; !seen; ++i) asm("ld.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(out + 99)); out[t] = out[t + 32]; }`,
    '32 63',
  ],
  [
    'halves of a warp that meet apart',
    's[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); out[t] = s[t ^ 1];',
    '1 62',
  ],
  [
    'lanes that meet by way of another',
    'if (t == 0) s[0] = 5; if (t < 2) __syncwarp(3); if (t == 1 || t == 2) __syncwarp(6); if (t == 2) out[0] = s[0];',
    '5 0',
  ],
  ['an atomic of one block', 'atomicAdd_block(out, 1);', '64 0'],
  [
    'a vector with a field that nothing wrote',
    'int2* v = (int2*)s; v[t].x = t; __syncthreads(); int2 pair = v[63 - t]; out[t] = pair.x;',
    '63 0',
  ],
  [
    'a lock that each thread takes',
    `if (!t) s[0] = s[1] = 0; __syncthreads(); while (atomicCAS(s, 0, 1));
     __threadfence_block(); ++s[1]; __threadfence_block(); atomicExch(s, 0); __syncthreads(); out[t] = s[1];`,
    '34 34',
    34,
  ],
  [
    'a flag that a later branch sets',
    'volatile int* flag = s; if (!t) *flag = 0; __syncthreads(); if (!w) while (!*flag); if (t == 32) { __threadfence_block(); *flag = 1; } out[t] = 1;',
    '1 1',
  ],
  ['a look before an atomic', 'if (t > out[0]) atomicMax(out, t);', '63 0', 64, 2],
  ['an arrival and a sync by one warp', 'asm("bar.arrive 1, 96;"); if (w) asm("bar.sync 1, 96;"); out[t] = 1;', '1 1'],
];

describe('right kernels have no fault', () => {
  test.each(RIGHT)('%s', (...[, body, printed, threads, cluster]) => {
    const { output, diagnostics } = launched(body, threads, cluster);
    expect([output, diagnostics.map(({ message }) => message)]).toEqual([printed, []]);
  });
});

const WRONG: readonly (readonly [what: string, body: string, message: string])[] = [
  [
    'a read after a write',
    's[t] = t; | out[t] = s[63 - t];',
    'race on s[63] in block (0,0,0): thread 0 reads it on line 4, and thread 63 writes it on line 3, with no barrier between them',
  ],
  [
    'a write after a read',
    's[t] = t; __syncthreads(); | int x = s[63 - t]; | s[t] = x;',
    'race on s[0] in block (0,0,0): thread 0 writes it on line 5, and thread 63 reads it on line 4, with no barrier between them',
  ],
  [
    'two writes',
    's[t % 32] = t;',
    'race on s[0] in block (0,0,0): thread 32 writes it on line 3, and thread 0 writes it on line 3, with no barrier between them',
  ],
  [
    'a read that runs before its write',
    'if (w == 0) out[t] = s[t + 32]; | else s[t] = t;',
    'race on s[32] in block (0,0,0): thread 32 writes it on line 4, and thread 0 reads it on line 3, with no barrier between them',
  ],
  [
    '__syncwarp between warps',
    's[t] = t; __syncwarp(); | out[t] = s[t ^ 32];',
    'race on s[32] in block (0,0,0): thread 0 reads it on line 4, and thread 32 writes it on line 3, with no barrier between them',
  ],
  [
    'a write after its arrival',
    `${INIT} if (w) { __mbarrier_arrive(bar); s[t] = t; } | else { __mbarrier_wait(bar, 0); out[t] = s[t + 32]; }`,
    'race on s[32] in block (0,0,0): thread 0 reads it on line 4, and thread 32 writes it on line 3, with no barrier between them',
  ],
  [
    'a barrier without the wait',
    `${FETCH} __syncthreads(); | out[t] = s[t];`,
    'race on s[0] in block (0,0,0): thread 0 reads it on line 4, and thread 0 writes it by cp.async on line 3, with no wait for that cp.async between them',
  ],
  [
    'the wait after the barrier',
    `${FETCH} __syncthreads(); __pipeline_wait_prior(0); | out[t] = s[63 - t];`,
    'race on s[63] in block (0,0,0): thread 0 reads it on line 4, and thread 63 writes it by cp.async on line 3, with no barrier between them',
  ],
  [
    'a group too few',
    `${FETCH} __pipeline_wait_prior(1); | out[t] = s[t];`,
    'race on s[0] in block (0,0,0): thread 0 reads it on line 4, and thread 0 writes it by cp.async on line 3, with no wait for that cp.async between them',
  ],
  [
    'a try_wait with no loop',
    `${INIT} if (w) { s[t] = t; __mbarrier_arrive(bar); } | if (!w) { __mbarrier_try_wait(bar, 0); out[t] = s[t + 32]; }`,
    'race on s[32] in block (0,0,0): thread 0 reads it on line 4, and thread 32 writes it on line 3, with no barrier between them',
  ],
  [
    'a read of what nothing wrote',
    's[t] = t; __syncthreads(); out[t] = s[t + 1];',
    'uninitialised read: thread 63 of block (0,0,0) reads s[64], which nothing has written',
  ],
  [
    'a read past a global buffer',
    'int x = in[t + 65];',
    'out of bounds: thread 63 of block (0,0,0) reads element 128 of `in`, which has 128',
  ],
  [
    'a write before a shared one',
    's[t - 1] = 0;',
    'out of bounds: thread 0 of block (0,0,0) writes element -1 of `s`, which has 128',
  ],
  [
    'a register array',
    'int r[4]; r[t / 8] = 0;',
    'out of bounds: thread 32 of block (0,0,0) writes element 4 of `r`, which has 4',
  ],
  [
    'global memory with no barrier',
    'out[t] = t; | s[t] = out[63 - t];',
    'race on out[63] in block (0,0,0): thread 0 reads it on line 4, and thread 63 writes it on line 3, with no barrier between them',
  ],
  [
    'a write after many reads',
    'int x = out[63 - t]; for (int i = 0; i < 300; ++i) x += out[t]; | out[t] = x + 1;',
    'race on out[0] in block (0,0,0): thread 0 writes it on line 4, and thread 63 reads it on line 3, with no barrier between them',
  ],
  [
    'a flag with no fence',
    'if (t == 32) { out[1] = 5; atomicExch(out, 1); } | if (t == 0) { while (!atomicAdd(out, 0)); s[0] = out[1]; }',
    'race on out[1] in block (0,0,0): thread 0 reads it on line 4, and thread 32 writes it on line 3, with no barrier between them',
  ],
  [
    'a vector at an odd place',
    '*(int2*)(s + 2 * t - (t > 40)) = {0, 0};',
    'misaligned address: thread 41 of block (0,0,0) writes 8 bytes at byte 324 of `s`, and the address must be a multiple of 8',
  ],
  [
    'a vector past the end, counted in elements',
    'int4 x = ((int4 const*)in)[t > 0 ? 32 : 0]; | x.x++;',
    'out of bounds: thread 1 of block (0,0,0) reads element 128 of `in`, which has 128',
  ],
  [
    'an mbarrier that may not be initialised yet',
    'if (!t) __mbarrier_init(bar, 64); | __mbarrier_arrive(bar);',
    'race on the mbarrier `bar[0]` in block (0,0,0): thread 32 uses it on line 4, and thread 0 initialises it on line 3, with no barrier between them',
  ],
  [
    'two waits on each other',
    `${INIT} if (w) { __mbarrier_wait(bar, 0); __mbarrier_arrive(bar + 1); } | else { __mbarrier_wait(bar + 1, 0); __mbarrier_arrive(bar); }`,
    'deadlock in block (0,0,0): warp 1 waits on line 3 for phase 0 of the mbarrier `bar[0]`, which lacks 32 of its 32 arrivals; warp 0 waits on line 4 for phase 0 of the mbarrier `bar[1]`, which lacks 32 of its 32 arrivals',
  ],
  [
    'bytes that never come',
    'if (!t) { __mbarrier_init(bar, 1); __mbarrier_arrive_expect_tx(bar, 16); } __syncthreads(); | while (!__mbarrier_try_wait(bar, 0));',
    'deadlock in block (0,0,0): warps 0-1 wait on line 4 for phase 0 of the mbarrier `bar[0]`, which lacks 16 bytes',
  ],
  [
    'two different barriers',
    `if (w) ${named('sync', 1)} | else __syncthreads();`,
    "deadlock in block (0,0,0): warp 1 waits on line 3 at barrier 1, for 32 more threads; warp 0 waits on line 4 at the block's barrier, for 32 more threads",
  ],
];

describe('faults', () => {
  test.each(WRONG)('%s', (_what, body, message) => {
    const { faults, diagnostics } = launched(body);
    expect(faults.map((fault) => fault.message)).toEqual([message]);
    expect(messages(diagnostics, 'error')).toEqual([message]);
  });

  test.each([
    ['if (t >= 20) return;', 'has exited'],
    ['if (t < 20)', 'does not come here'],
  ])('a shuffle after `%s` is a fault only if its value is used', (guard, why) => {
    const faultsOf = (use: string): unknown =>
      launched(`${guard} { int x = __shfl_down_sync(~0u, t, 16); ${use} }`).faults;
    expect(faultsOf('out[t] = x;')).toMatchObject([
      { severity: 'error', message: expect.stringContaining(`thread 20, which ${why}`) },
    ]);
    expect(faultsOf('if (t < 4) out[t] = x;')).toEqual([]);
  });

  test('more threads than a named barrier counts', () => {
    expect(launched(named('sync', 1), 128).faults).toMatchObject([
      { message: expect.stringContaining('counts 64 threads, and 128 come') },
    ]);
  });

  test('a race within a warp is a warning', () => {
    expect(launched('s[t] = t; out[t] = s[t ^ 1];').faults).toMatchObject([
      { kind: 'race', severity: 'warning', cell: 's[1]' },
    ]);
  });

  test('code that is not followed may hold the barrier', () => {
    expect(launched('s[t] = t; their_barrier(); out[t] = s[63 - t];').faults).toEqual([]);
  });
});

describe('a repeated launch', () => {
  const looped = (kernel: string, before: string, after: string): ReturnType<typeof execute> =>
    execute(`__global__ void k(int* x) { ${kernel} }
      int main() { int* x; cudaMallocManaged(&x, 4); *x = 0; cudaEvent_t e; ${before} for (int i = 0; i < 5; ++i) k<<<1, 1>>>(x); ${after} }`);
  const PRINT = 'printf("%d", *x);';
  test.each([
    ['that changes nothing runs once', '*x = 3;', '', PRINT, 1, '3'],
    ['that adds up runs every time', '*x += 3;', '', PRINT, 5, '15'],
    ['that adds up while it is timed runs once', '*x += 3;', 'cudaEventRecord(e);', '', 1, ''],
    ['runs every time after all, if its result is used', '*x += 3;', 'cudaEventRecord(e);', PRINT, 5, '15'],
    ['that prints runs every time', 'printf("a");', 'cudaEventRecord(e);', '', 5, 'aaaaa'],
  ])('%s', (_what, kernel, before, after, launches, printed) => {
    const trace = looped(kernel, before, after);
    expect([trace.launches.length, trace.output]).toEqual([launches, printed]);
  });
});

test.each([
  ['s[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); | out[t] = s[t ^ 16];', /^race on s\[16\].*with no __syncwarp/],
  ['out[t] = __shfl_sync(0xffff, t, 0);', /^wrong mask: thread 16 .* its mask 0xffff does not name its lane/],
  [
    'if (t < 16) out[t] = __ballot_sync(~0u, 1); | __syncthreads();',
    /^wrong mask: thread 0 .* for thread 16, .* line 4/,
  ],
])('a wrong member mask is a warning: %s', (body, message) => {
  expect(messages(launched(body).diagnostics, 'warning')).toEqual([expect.stringMatching(message)]);
});

test("an atomic with a block's scope races with other blocks", () => {
  const { diagnostics } = launched('atomicAdd_block(out, 1);', 64, 2);
  expect(messages(diagnostics, 'error')).toEqual([expect.stringMatching(/^race on out\[0\].*scope of a block/)]);
});

test('a result that comes from a variable with no value leaves the launch unchecked', () => {
  const { unchecked } = launched('int sum; sum += in[t]; | out[t] = sum;');
  expect([...unchecked.values()].map(({ reason }) => reason)).toEqual([
    'line 4 stores a value that is not known in `out`: it was never given a value',
  ]);
});
