/** For each exercise: other right answers than its solution, and wrong ones, whose feedback is in the snapshot. */
export const tries: Record<string, { right: string[]; wrong: string[] }> = {
  'function/row-major': {
    right: [
      '(_3,5) : (5,_1)',
      'make_layout((3,5), LayoutRight)',
      'Layout<Shape<_3,_5>, Stride<_5,_1>>',
      'cute.make_layout((3,5), stride=(5,1))',
      'auto l = make_layout(make_shape(3,5), LayoutRight{}); // row-major',
      'using L = Layout<Shape<_3,_5>, Stride<_5,_1>>;',
      'constexpr auto l = Layout<Shape<_3,_5>, Stride<_5,_1>>{};',
      'l: cute.Layout = cute.make_layout((3,5), stride=(5,1))',
      'L = (3,5):(5,1)',
      'make_layout((3,5), stride=(5,1))',
      'auto answer = make_layout(make_shape(3,5), make_stride(5,1));',
    ],
    wrong: ['(5,3):(3,1)', '(3,5)', '(3,5):(5', '15:1', 'rows', '7'],
  },
  'function/index': {
    right: ['_7', 'Int<7>{}', '7u', '0b111', '0x7'],
    wrong: ['-7', '<7', '6', 'at((4,3):(3,1), 6)', '3+4'],
  },
  'function/broadcast': { right: ['(_4,_6):(_1,_0)', '((2,2),6):((1,2),0)'], wrong: ['(4,6):(0,1)', '4:1'] },
  'nesting/blocks': { right: ['((_2,_2),(_2,_2)):((_2,_8),(_1,_4))'], wrong: ['(4,4):(4,1)'] },
  'nesting/coalesce': {
    right: ['Layout<Shape<_6,_8>,Stride<_4,_1>>{}'],
    wrong: ['(6,4,2):(4,1,4)', '48:1', 'coalesce((2,3,4,2):(4,8,1,4))'],
  },
  'composition/select': {
    right: ['_6:_4', 'Layout<_6,_4>{}', 'cute.make_layout(6, stride=4)', '(2,3):(4,8)'],
    wrong: ['6:1', '6:6', '4:4'],
  },
  'composition/by-hand': {
    right: ['((2,2)):((16,1))'],
    wrong: ['4:16', '(2,2):(1,16)', 'composition((4,8):(8,1), 4:2)'],
  },
  'complement/contiguous': { right: ['(_6):(_4)'], wrong: ['6:1', '5:4'] },
  'complement/two-gaps': { right: ['(2,2,1):(1,4,16)'], wrong: ['(2,2):(4,1)', '2:1'] },
  'divide/strided': { right: ['Layout<_4,_6>{}'], wrong: ['6:4', '4'] },
  'divide/zipped': { right: ['((_4,_2),(_2,_3)):((_6,_1),(_24,_2))'], wrong: ['(4,2,2,3):(6,1,24,2)'] },
  'product/arrangement': {
    right: ['Layout<Shape<_3,_2>>{}', '(_3,_2):(_1,_3)'],
    wrong: ['(3,2):(2,1)', '(6,4):(1,6)'],
  },
  'product/stages': {
    right: ['16, 8, 2', 'Shape<_16,_8,_2>{}', 'make_shape(16, 8, 2)'],
    wrong: ['(2,2,2)', '(16,16)'],
  },
  'tensors/coalesced': {
    right: ['_8{}, _1{}', '8,1', '(8,1)', 'Stride<_8,_1>{}', 'Int<8>, Int<1>'],
    wrong: ['1,8', '8'],
  },
  'thread-value/rows': { right: ['Layout<Shape<_4,_4>>{}'], wrong: ['16:1', '(4,4):(1,1)'] },
  'thread-value/vector': {
    right: ['(_1,_4):(_0,_1)', 'Layout<Shape<_1,_4>>{}', '(1,4):(4,1)'],
    wrong: ['(1,2):(0,1)', '4:1'],
  },
  'mma/owner': {
    right: ['T10+', 'T10', 'thread 10', 'T10V3', 'T10 V3', 'lane 10, value 3'],
    wrong: ['T9', 'T9V3', '(2,2)'],
  },
  'mma/warps': {
    right: ['Layout<Shape<_4,_1>>{}', '(4,1,1):(1,0,0)', 'cute.make_layout((4,1))'],
    wrong: ['(1,4):(0,1)', '(2,1):(1,0)'],
  },
  'swizzle/padding': { right: ['35', '_33', 'Int<65>'], wrong: ['99', '1', '34', '0', '33,1'] },
  'swizzle/swizzle': {
    right: ['<5,0,5>', 'B=5, M=0, S=5', 'Sw<5,0,5>', 'Swizzle<5,0,5>{}', 'cute.make_swizzle(5,0,5)', '(5, 0, 5)'],
    wrong: ['4,0,5', '5,0', '5,0,4'],
  },
  'ldmatrix/form': {
    right: ['cute::SM75_U32x2_LDSM_N{}', 'Copy_Atom<SM75_U32x2_LDSM_N, half_t>{}'],
    wrong: ['SM75_U32x1_LDSM_N', 'SM75_U16x4_LDSM_T', 'x2', '2'],
  },
  'ldmatrix/swizzle': { right: ['Sw<3,3,3>'], wrong: ['3,0,6', '2,3,3'] },
  'gemm/accumulators': { right: ['_8'], wrong: ['32', '32*32/128'] },
  'gemm/fetch': { right: ['Layout<Shape<_16,_8>,Stride<_8,_1>>{}'], wrong: ['(16,8):(1,16)'] },
  'hopper/accumulators': { right: ['128.'], wrong: ['64'] },
  'hopper/atom': {
    right: ['GMMA::Layout_K_SW64_Atom<half_t>{}'],
    wrong: ['Layout_K_SW32_Atom', 'Layout_MN_SW32_Atom', 'SW64'],
  },
  'bits/apply': { right: ['answer = 46'], wrong: ['43', 'Sw<3,0,3>'] },
  'bits/rank': { right: ['Sw<3,0,5>'], wrong: ['2,0,5', '3,1,4'] },
  'descriptors/stride': { right: ['_512'], wrong: ['32'] },
  'descriptors/step': { right: ['Int<2>{}'], wrong: ['32'] },
  'descriptors/starts': { right: ['(_2,_4):(_512,_2)'], wrong: ['(4,2):(2,512)'] },
  'reading/indexing': { right: ['((4,8),(2,1)):((16,1),(8,0))'], wrong: ['(32,2):(2,1)'] },
  'reading/instructions': { right: ['_4'], wrong: ['12'] },
};
