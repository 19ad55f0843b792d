import { expect, test } from 'vitest';
import { IMPORTS, inJit, inKernel, inspected, output } from '../../support/python.ts';

const MLIR = `from cutlass import Float32, Int32, Uint32
from cutlass.cutlass_dsl import T
from cutlass._mlir import ir
from cutlass._mlir.dialects import arith, llvm, vector
`;

test.each([
  [`llvm.inline_asm(T.i32(), [tidx.ir_value(), Int32(3).ir_value()], "mad.lo.s32 $0, $1, $2, -20;", "=r,r,r")`, '-5'],
  [
    `llvm.extractvalue(T.f32(), llvm.inline_asm(llvm.StructType.get_literal([T.f32(), T.f32()]), [Float32(tidx)], "neg.f32 $0, $2; add.f32 $1, $2, $2;", "=f,=f,f"), [1])`,
    '10.000000',
  ],
  [`cute.arch.inline_ptx("shl.b32 {$w0}, {$r0}, {$r1};", write_only_types=[Uint32], read_only_args=[tidx, 2])`, '20'],
  [
    `llvm.bitcast(T.i32(), vector.from_elements(ir.VectorType.get([2], T.i16()), [cutlass.Int16(tidx), cutlass.Int16(1)]))`,
    '65541',
  ],
  [`arith.extui(T.i64(), -tidx)`, '4294967291'],
  [`cute.arch.shuffle_sync_up(tidx, 1, mask_and_clamp=31)`, '5'],
  [`cute.arch.shuffle_sync_down(tidx, 4, mask_and_clamp=7)`, '5'],
  [`cute.arch.shuffle_sync_bfly(cutlass.Int64(tidx) << 33, 1)`, '34359738368'],
  [`cute.arch.shuffle_sync(cutlass.Float16(tidx), 7)`, '7.000000'],
  [`cute.arch.warp_redux_sync(tidx, "add", Int32(0xFFFF) << (tidx // 16 * 16))`, '120'],
  [`cute.arch.warp_redux_sync(tidx - 1, "umax")`, '-1'],
])('%s', (call, printed) => {
  expect(output(MLIR + inKernel(`x = ${call}\nif tidx == 5: cute.printf("{}", x)`))).toBe(`${printed}\n`);
});

const SMEM = `smem = cutlass.utils.SmemAllocator()
s = smem.allocate_tensor(cutlass.Uint32, cute.make_layout((32, 32), stride=(32, 1)), 1024, SWIZZLE)`;

test('a store in inline PTX is counted', () => {
  const store = `llvm.inline_asm(None, [s[tidx, None].iterator.toint(), tidx], "st.shared.b32 [$0], $1;", "r,r")`;
  const { accesses } = inspected(MLIR + inKernel(`${SMEM.replace('SWIZZLE', 'None')}\n${store}`));
  expect(accesses).toMatchObject([{ op: 'st', wavefronts: 32, ideal: 1 }]);
});

test("recast_tensor drops the pointer's swizzle, and domain_offset keeps the layout", () => {
  const lines = `${SMEM.replace('SWIZZLE', 'cute.make_swizzle(3, 4, 3)')}
print(cute.recast_tensor(s, cutlass.Int32).iterator)
c = smem.allocate_tensor(cutlass.Float16, cute.make_composed_layout(cute.make_swizzle(3, 3, 3), 0, cute.make_layout((8, 64), stride=(64, 1))))
print(cute.domain_offset((1, 0), c).layout)`;
  expect(output(inKernel(lines))).toBe('ptr<i32, smem, align<1024>>\nS<3,3,3> o 0 o (8,64):(64,1)\n');
});

test('a slice that CuTe refuses is an error', () => {
  const layout = 'cute.make_composed_layout(cute.make_swizzle(3, 4, 3), 0, cute.make_layout((10, 2), stride=(2, 1)))';
  expect(output(inJit(`print(cute.slice_(${layout}, (None, 0)))`))).toMatch(
    /^error: .*8 does not divide the extent 10/,
  );
});

test("a patch of the DSL's tensor takes effect, and its accesses stay on the line that subscripts", () => {
  const patch = `${IMPORTS}own = cute.Tensor.__setitem__
def flipped(self, index, value, *, loc=None, ip=None):
    own(self, index[::-1], value, loc=loc, ip=ip)
cute.tensor._Tensor.__setitem__ = flipped`;
  const text = `import patch\n${inKernel(`${SMEM.replace('SWIZZLE', 'None')}\ns[0, tidx] = cutlass.Uint32(1)`)}`;
  const { accesses } = inspected(text, { file: 'main.py', files: { 'patch.py': patch } });
  expect(accesses).toMatchObject([{ file: 'main.py', line: 11, wavefronts: 32 }]);
});

const INSTALLED = {
  'cutlass/utils/__init__.py': 'from .extra import twice, broken\nimport missing_module\nraise SystemExit(1)',
  'cutlass/utils/extra.py': `from ..cute import size\nFACTOR = 2\ndef twice(shape): return FACTOR * size(shape)\ndef broken(x): return x.nothing()[0]`,
  'cutlass/cute/__init__.py': 'def size(x): return -1',
};

test.each([
  ['twice((4, 8))', /^64\n$/],
  ['broken(None)', /^\?\ninfo: .*no attribute/],
])("the installed DSL's %s is read from disk, on top of what is built in", (call, printed) => {
  expect(output(`import cutlass\nprint(cutlass.utils.${call})`, { file: 'main.py', files: INSTALLED })).toMatch(
    printed,
  );
});

test("a package's own file runs before its modules, and a newer name is tried first", () => {
  const files = { 'lib/__init__.py': 'print("package")', 'lib/tiles.py': 'M = 4' };
  const text =
    'try:\n    from lib.tiles import ROWS\nexcept ImportError:\n    from lib.tiles import M as ROWS\nprint(ROWS)';
  expect(output(text, { file: 'main.py', files })).toBe('package\n4\n');
});

test('the architecture is that of the run', () => {
  const text = 'import cutlass\nprint(cutlass.base_dsl.BaseDSL._get_dsl().get_arch_enum().name)';
  expect(output(text, { arch: 'sm_90' })).toBe('sm_90a\n');
});

test("pycute's layouts are computed and drawn", () => {
  const text = `import pycute\nfrom cute_viz import display_layout
tiles = pycute.zipped_divide(pycute.Layout((64, 50, 80), (16000, 160, 1)), (32, None, 40))\nprint(tiles)\ndisplay_layout(pycute.Layout((4, 8)))`;
  const { bindings, output: printed } = inspected(text);
  expect(printed).toContain('((32, 1, 40), (2, 50, 2)):((16000, 0, 1), (512000, 160, 40))\n');
  expect(bindings.map(({ role, drawable }) => [role, drawable])).toEqual([
    ['variable', true],
    ['print', true],
  ]);
});

test('an operation of another module raises the architecture that is assumed', () => {
  const files = {
    'ops.py': 'from cutlass.cute.nvgpu import cpasync\ndef load():\n    return cpasync.CopyBulkTensorTileG2SOp()',
  };
  expect(inspected('import ops\nops.load()', { file: 'main.py', files })).toMatchObject({
    arch: 'sm_90',
    diagnostics: [],
  });
});
