import { expect, test } from 'vitest';
import { IMPORTS, inJit, inKernel, indented, inspected, output } from '../../support/python.ts';

const program = (lines) => `${IMPORTS}@cute.kernel
def k(g: cute.Tensor):
    t, _, _ = cute.arch.thread_idx()
    s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout((128, 2)), 16)
    r = cute.make_rmem_tensor(4, cutlass.Float32)
${indented(lines)}
@cute.jit
def f(g):
    k(g).launch(grid=(4096, 1, 1), block=(32, 1, 1))
f(from_dlpack(torch.randint(0, 128, (512,), dtype=torch.int32, device='cuda'), 16))
`;

test.each([
  ['x * 3.0', 'clean'],
  ['x / 2.0', 'clean'],
  ['cute.math.sqrt(x, fastmath=True)', 'clean'],
  ['x / 3.0', 'conflicts'],
  ['cute.math.sqrt(x)', 'conflicts'],
])('neighbouring loads merge unless a slow path lies between them: %s', (expression, verdict) => {
  const lines = `for i in cutlass.range_constexpr(4):\n    x = s[4 * t + i, 0]\n    r[i] = ${expression}`;
  expect(inspected(program(lines)).verdict).toBe(verdict);
});

test('a tile of a stage that depends on the block has a count for all blocks', () => {
  const lines = 'cute.autovec_copy(cute.local_tile(s, (4, 1), (t, cute.arch.block_idx()[0] % 2)), r)';
  expect(inspected(program(lines))).toMatchObject({ verdict: 'clean', gaps: [] });
});

test('an index that came from a buffer through registers is a gap of the kind `data`', () => {
  const lines = `q = cute.make_rmem_tensor(4, cutlass.Int32)
cute.autovec_copy(cute.local_tile(g, (4,), (t,)), q)
s[q[0], 0] = 1.0`;
  expect(inspected(program(lines)).gaps.map(({ kind }) => kind)).toEqual(['data']);
});

test.each(['s[t * PITCH, 0] = 1.0', 'x = s[PITCH]', 'cute.local_tile(s, PITCH, t).fill(0.0)'])(
  'what another module gives the host leaves %s open',
  (line) => {
    expect(inspected(`import other\nPITCH = other.read()\n${program(line)}`).verdict).toBe('incomplete');
  },
);

test('a tile of one mode is not wrapped in another', () => {
  const lines = `t = cute.make_identity_tensor((64,))
print(cute.local_tile(t, (cute.make_layout((4, 2)),), (None,)).shape, cute.local_tile(t, (8,), (1,)).shape)`;
  expect(output(inJit(lines))).toBe('((4, 2), 8) (8,)\n');
});

test.each([
  ['bfi(I(5), I(255), 4, 4)', 95],
  ['mad24(I(-3), I(7), I(1))', -20],
  ['add_sat_int(I(2**31 - 2), I(9))', 2 ** 31 - 1],
  ["shf(I(16), I(1), 4, 'r')", 2 ** 28 + 1],
  ['cvt_f32_tf32(1.0 + 2**-11)', 0x3f802000],
  ['warp_redux_sync(I(tidx), "add")', 496],
  ['shuffle_sync_up(I(tidx + 9), 1)', 9],
])('cute.arch.%s', (call, value) => {
  const lines = `I = cutlass.Int32\nx = cute.arch.${call}\nif tidx == 0:\n    cute.printf('{}', x)`;
  expect(output(inKernel(lines))).toBe(`${value}\n`);
});

test('a divide by a tiler of one mode spreads both halves', () => {
  const lines = `for shape in (64, (64, 3)):
    t = cute.make_identity_tensor(shape)
    print(cute.flat_divide(t, (8,)).shape, cute.tiled_divide(t.layout, (8,)).shape)`;
  expect(output(inJit(lines))).toBe('(8, 8) ((8,), 8)\n(8, 8, 3) ((8,), 8, 3)\n');
});

test('other blocks run with the arguments that the launch had, whatever the host does to them later', () => {
  const text = `${IMPORTS}class Op:
    pitch = 1
    @cute.kernel
    def k(self):
        s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, 1024)
        s[cute.arch.thread_idx()[0] * self.pitch] = 1.0
    @cute.jit
    def __call__(self):
        self.k().launch(grid=(8, 1, 1), block=(32, 1, 1))
op = Op()
op.pitch = 1
op()
op.pitch = 32
`;
  expect(inspected(text).verdict).toBe('clean');
});
