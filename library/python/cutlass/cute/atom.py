# Atoms, tiled copies and tiled MMAs. Each object holds the DSL operation, and stands for the runtime value in
# `__value__`.
from cutlass.cute.typing import Boolean, Layout, Tensor
from cutlass.cute.core import append, make_layout, pretty_str, rank, size, transform_leaf
from cutlass.cute.arch import elect_one as _elect_one
from cutlass.cute.tensor import _require_same_width, autovec_copy


class Op:
    """An instruction. A subclass says how to make its atom, and what its fields and the keywords of a call do."""

    _fields = ()

    def _first_settings(self):
        return ()

    def _atom(self, dtype=None, **options):
        return _make_atom(self.__value__, dtype)

    def _with_field(self, atom, field, value):
        return atom

    def _for_call(self, atom, **options):
        return atom


class MmaOp(Op):
    def _readable(self, operand):
        return operand

    def _operands(self, atom, a, b):
        return _operand(a), _operand(b)

    def _multiply(self, atom, d, a, b, c):
        _device.gemm(atom, d, a, b, c)


class CopyOp(Op):
    _elects = _vectorizes = False

    def _operands(self, atom, src, dst):
        return src, dst


def _section(title, width, **lines):
    return title + ''.join(
        f'\n  {name.replace("_", " ") + ":":{width}}{pretty_str(value)}' for name, value in lines.items()
    )


class Atom:
    def __init__(self, op, value, model=None):
        self.op, self.__value__ = op, value
        self._settings, self._options = (model._settings, model._options) if model else (op._first_settings(), {})

    _op = property(lambda self: self.op)
    _tiled = property(_plain)

    def set(self, modifier, value):
        """Sets a field of the instruction, such as Field.ACCUMULATE."""
        name = getattr(modifier, 'name', modifier)
        if name not in self.op._fields:
            raise ValueError(
                f'{type(self.op).__name__} has no field {name} to set'
                + (f'. It has {", ".join(self.op._fields)}' if self.op._fields else '')
            )
        self._settings = tuple(
            (dict(self._settings) | {name: Boolean(value) if isinstance(value, bool) else value}).items()
        )

    def get(self, field):
        return dict(self._settings)[field.name]

    def with_(self, **options):
        made = type(self)(self.op, self.__value__, self)
        made._options = self._options | options
        return made

    def _prepared(self, options):
        value = self._tiled
        if self._settings:
            for name, setting in self._settings:
                value = self.op._with_field(value, name, setting)
        return (
            self.op._for_call(value, **self._options | options)
            if self._options or options
            else self.op._for_call(value)
        )


class MmaAtom(Atom):
    thr_id, shape_mnk, tv_layout_A, tv_layout_B, tv_layout_C = [
        property(lambda self, i=i: _mma_parts(self.__value__)[i]) for i in range(5)
    ]

    def make_fragment_A(self, input):
        input = input.shape if not _is_unknown(input) and isinstance(input, Layout) else input
        return _in_registers(_cute.make_fragment_A(self, self.op._readable(input)))

    def make_fragment_B(self, input):
        return _in_registers(_cute.make_fragment_B(self, self.op._readable(input)))

    def make_fragment_C(self, input):
        return _in_registers(_cute.make_fragment_C(self, input))

    def __str__(self, width=13):
        return _section(
            'MMA Atom',
            width,
            ThrID=self.thr_id,
            Shape_MNK=self.shape_mnk,
            TV_Layout_A=self.tv_layout_A,
            TV_Layout_B=self.tv_layout_B,
            TV_Layout_C=self.tv_layout_C,
        )


class TiledMma(MmaAtom):
    tv_layout_A_tiled = property(lambda self: _cute.get_layoutA_TV(self))
    tv_layout_B_tiled = property(lambda self: _cute.get_layoutB_TV(self))
    tv_layout_C_tiled = property(lambda self: _cute.get_layoutC_TV(self))
    thr_layout_vmnk = property(lambda self: _cute.get_thr_layout_vmnk(self))
    permutation_mnk = property(lambda self: _permutation_of(self.__value__))
    size = property(lambda self: _cute.size(self))

    def get_tile_size(self, mode_idx):
        return _cute.tile_size_mnk[mode_idx](self)

    def partition_shape_A(self, shape_mk):
        return _cute.partition_shape_A(self, shape_mk)

    def partition_shape_B(self, shape_nk):
        return _cute.partition_shape_B(self, shape_nk)

    def partition_shape_C(self, shape_mn):
        return _cute.partition_shape_C(self, shape_mn)

    def _thrfrg_A(self, input):
        return _cute.thrfrg_A(self, input)

    def _thrfrg_B(self, input):
        return _cute.thrfrg_B(self, input)

    def _thrfrg_C(self, input):
        return _cute.thrfrg_C(self, input)

    def __str__(self):
        return (
            _section('Tiled MMA', 17, Thr_Layout_VMNK=self.thr_layout_vmnk, Permutation_MNK=self.permutation_mnk)
            + '\n'
            + MmaAtom.__str__(self, 17)
        )

    @property
    def atom(self):
        _no_attribute('a TiledMma has no atom attribute. Pass the TiledMma itself')

    def get_slice(self, thr_idx):
        made = ThrMma(self.op, _cute.get_slice(self, thr_idx), self)
        made.thr_idx = thr_idx
        return made


class ThrMma(TiledMma):
    def partition_A(self, input_mk):
        return _cute.partition_A(self, input_mk)

    def partition_B(self, input_nk):
        return _cute.partition_B(self, input_nk)

    def partition_C(self, input_mn):
        return _cute.partition_C(self, input_mn)


class CopyAtom(Atom):
    _tiled = property(lambda self: _whole_copy(self.__value__))
    thr_id, layout_src_tv, layout_dst_tv, value_type = [
        property(lambda self, i=i: _copy_parts(self._tiled)[i]) for i in range(4)
    ]

    def __str__(self, width=15):
        return _section(
            'Copy Atom',
            width,
            ThrID=self.thr_id,
            TV_Layout_Src=self.layout_src_tv,
            TV_Layout_Dst=self.layout_dst_tv,
            Value_type=self.value_type.mlir_type,
        )


def _as_layout(mode):
    return make_layout(mode) if isinstance(mode, int) else mode


class TiledCopy(CopyAtom):
    layout_tv_tiled = property(lambda self: _tiled_copy_parts(self._tiled)[0])
    tiler_mn = property(lambda self: transform_leaf(_as_layout, _tiled_copy_parts(self._tiled)[1]))
    layout_src_tv_tiled = property(lambda self: _cute.get_layoutS_TV(self._tiled))
    layout_dst_tv_tiled = property(lambda self: _cute.get_layoutD_TV(self._tiled))
    size = property(lambda self: _cute.size(self._tiled))

    def retile(self, src):
        return _cute.retile(self._tiled, src)

    def __str__(self):
        return (
            _section('Tiled Copy', 17, Tiler_MN=self.tiler_mn, TV_Layout_tiled=self.layout_tv_tiled)
            + '\n'
            + CopyAtom.__str__(self, 17)
        )

    def get_slice(self, thr_idx):
        made = ThrCopy(self.op, _cute.get_slice(self._tiled, thr_idx), self)
        made.thr_idx = thr_idx
        return made


class ThrCopy(TiledCopy):
    def partition_S(self, src):
        return _cute.partition_S(self, src)

    def partition_D(self, dst):
        return _cute.partition_D(self, dst)


def _made(kind, model, value):
    return value if _is_unknown(value) else kind(model.op, value, model)


def make_mma_atom(op, **options):
    """One MMA instruction."""
    if not isinstance(op, MmaOp):
        raise TypeError(f'it takes an MMA operation such as cute.nvgpu.warp.MmaF16BF16Op(...), and got {op}')
    return MmaAtom(op, op._atom(**options))


def make_tiled_mma(op_or_atom, atom_layout_mnk=(1, 1, 1), permutation_mnk=None, **options):
    atom = op_or_atom if isinstance(op_or_atom, MmaAtom) else make_mma_atom(op_or_atom, **options)
    layout = make_layout(atom_layout_mnk) if isinstance(atom_layout_mnk, tuple) else atom_layout_mnk
    if rank(layout) != 3:
        raise ValueError(f'the atom layout needs three modes, for M, N and K, and is {layout}')
    return _made(
        TiledMma,
        atom,
        _cute.make_tiled_mma(atom, layout)
        if permutation_mnk is None
        else _cute.make_tiled_mma(atom, layout, permutation_mnk),
    )


def make_copy_atom(op, copy_internal_type=None, **options):
    """One copy instruction, on values of that type. num_bits_per_copy sets its width."""
    if copy_internal_type is None:
        raise TypeError('it needs the type of the values as its second argument, which is called copy_internal_type')
    if not isinstance(op, CopyOp):
        raise TypeError(f'it takes a copy operation such as cute.nvgpu.CopyUniversalOp(), and got {op}')
    made = CopyAtom(op, op._atom(copy_internal_type, **options))
    if op._vectorizes and not options.get('num_bits_per_copy'):
        made._options = {'vectorizes': True}
    return made


def make_tiled_copy(atom, layout_tv, tiler_mn):
    """A tiled copy from its thread-value layout and its tile."""
    return _made(TiledCopy, atom, _cute.make_tiled_copy_impl(atom._tiled, layout_tv, tiler_mn))


def make_tiled_copy_tv(atom, thr_layout, val_layout):
    """A copy of one tile: threads lie as the first layout says, each with a block of values as the second says."""
    return _made(TiledCopy, atom, _cute.make_tiled_copy(atom._tiled, thr_layout, val_layout))


def make_cotiled_copy(atom, atom_layout_tv, data_layout):
    return _made(TiledCopy, atom, _cute.make_cotiled_copy(atom, atom_layout_tv, data_layout))


def make_tiled_copy_A(atom, tiled_mma):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_A(atom, tiled_mma))


def make_tiled_copy_B(atom, tiled_mma):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_B(atom, tiled_mma))


def make_tiled_copy_C(atom, tiled_mma):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_C(atom, tiled_mma))


def make_tiled_copy_C_atom(atom, mma):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_C_atom(atom, mma))


def make_tiled_copy_S(atom, tiled_copy):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_S(atom, tiled_copy._tiled))


def make_tiled_copy_D(atom, tiled_copy):
    return _made(TiledCopy, atom, _cute.make_tiled_copy_D(atom, tiled_copy._tiled))


def _operand(x):
    return x[0] if isinstance(x, (list, tuple)) and len(x) == 1 else x


def copy(atom, src, dst, *, pred=None, unroll_factor=None, **options):
    """Copies with the atom's instruction. pred has one entry for each instruction."""
    if not isinstance(atom, CopyAtom):
        raise TypeError(
            'its first argument is a copy atom or a tiled copy. For a copy with no atom, use cute.autovec_copy'
        )
    src, dst = _operand(src), _operand(dst)
    if isinstance(src, Tensor) and isinstance(dst, Tensor) and not atom.op._elects:
        _require_same_width(src, dst)
        if (
            pred is None
            and atom._options.get('vectorizes')
            and _is_static((src.shape, dst.shape))
            and rank(src) == rank(dst)
        ):
            return autovec_copy(src, dst)
    if _is_dry():
        _device.copy(src, dst)
    elif atom.op._elects and pred is None:
        _need_whole_warps()
        with _elect_one():
            _device.copy(atom._prepared(options), *atom.op._operands(atom, src, dst))
    elif pred is None:
        _device.copy(atom._prepared(options), *atom.op._operands(atom, src, dst))
    else:
        _device.copy_if(atom._prepared(options), _for_each_element(pred, dst), *atom.op._operands(atom, src, dst))


def _for_each_element(pred, dst):
    layout = pred.layout
    each, spare = divmod(_cute.size(dst), _cute.size(layout))
    if not _is_static(spare) or spare == 0:
        return _view(
            pred, append(make_layout((each, layout.shape), stride=(0, layout.stride)), None, max(2, rank(dst)))
        )
    raise ValueError(
        f'the predicate {pretty_str(pred.shape)} does not fit {pretty_str(dst.shape)}. It needs one entry for each instruction'
    )


copy_atom_call = copy


def gemm(atom, d, a, b, c, **options):
    """d = a·bᵀ + c. For a block-scaled MMA, a and b are each [values, scale factors]."""
    if not isinstance(atom, MmaAtom):
        raise TypeError('its first argument is an MMA atom or a tiled MMA. It takes (atom, d, a, b, c)')
    atom.op._multiply(atom if _is_dry() else atom._prepared(options), d, *atom.op._operands(atom, a, b), c)


mma_atom_call = gemm


def prefetch(atom, src=None, **options):
    """Asks for a TMA load's tile to be brought into the L2 cache. It changes no value."""
    if not isinstance(atom, CopyAtom) or src is None or options:
        raise TypeError(
            'it takes a TMA atom and its source: write cute.prefetch(tma_atom, tAgA[None, k]). For a plain address use cute.arch.prefetch(pointer)'
        )
