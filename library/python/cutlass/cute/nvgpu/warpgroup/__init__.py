from cutlass.cute.nvgpu import OperandMajorMode, _enum
from cutlass.cute.nvgpu.descriptors import KINDS as _KINDS, DescriptorMmaOp as MmaOp, make_smem_layout_atom
from cutlass.cute.nvgpu.operations import operation_classes as _operation_classes

OperandSource = _enum('OperandSource', 'RMEM SMEM')
Field = _enum('Field', 'ACCUMULATE')
SmemLayoutAtomKind = _enum('SmemLayoutAtomKind', _KINDS)
for _name, _class in _operation_classes('warpgroup.', MmaOp).items():
    _define(_name, _class)


def fence():
    """Orders the warpgroup's registers before its next MMAs."""
    _device.__wgmma_fence()


def commit_group():
    _device.__commit_group('wgmma')


def wait_group(group):
    _device.__wait_group('wgmma', group)
