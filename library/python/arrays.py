# What the tensors of torch, NumPy and CuPy have in common: a pointer, a shape, and a stride in elements for each
# axis.
from math import prod
from cutlass.base_dsl.typing import Boolean, Float32, Float64, Int64


def sizes(given):
    return tuple([int(n) for n in (given[0] if len(given) == 1 and isinstance(given[0], (tuple, list)) else given)])


def packed(shape, order=None):
    """The strides of a compact array. The order lists the axes from the slowest to the fastest."""
    strides, step = [0] * len(shape), 1
    for axis in (order or range(len(shape)))[::-1]:
        strides[axis], step = step, step * (shape[axis] or 1)
    return tuple(strides)


class DataType:
    __singleton__ = True

    def __init__(self, module, name, type):
        self._module, self._name_, self.name, self._type, self.itemsize = module, name, name, type, type.bytes
        self.is_floating_point, self.is_signed = type.is_float, type.signed and type is not Boolean

    def __repr__(self):
        return f'torch.{self.name}' if self._module == 'torch' else self.name

    def __call__(self, value):
        return (float if self.is_floating_point else int)(self._type(value))


def data_types(module):
    """By the DSL's type, and by each of the module's names."""
    own = [(names, DataType(module, names[0], type)) for names, type in _framework_types(module)]
    return {dtype._type: dtype for _, dtype in own}, {name: dtype for names, dtype in own for name in names}


def nested_shape(data):
    return (len(data), *(nested_shape(data[0]) if len(data) else ())) if isinstance(data, (tuple, list, range)) else ()


def flat_items(data):
    return (
        [item for part in data for item in flat_items(part)]
        if isinstance(data, (tuple, list, range))
        else [data.item() if isinstance(data, Array) else data]
    )


def broadcast(a, b):
    if a == b or not a or not b:
        return a or b
    a, b = (1,) * (len(b) - len(a)) + a, (1,) * (len(a) - len(b)) + b
    if [x for x, y in zip(a, b) if x != y and 1 not in (x, y)]:
        raise ValueError(f'the shapes {a} and {b} cannot be broadcast')
    return tuple([y if x == 1 else x for x, y in zip(a, b)])


def _category(type):
    return 2 if type.is_float else int(type is not Boolean)


class Array:
    # What a Python float becomes, and a quotient of integers.
    _usual_float = Float32

    def __init__(self, pointer, shape, strides):
        self._pointer, self.shape, self._strides, self.ndim = pointer, tuple(shape), tuple(strides), len(shape)
        if shape and 0 not in shape:
            self.__value__ = _cute.make_tensor(pointer, _cute.make_layout(self.shape, self._strides))

    @classmethod
    def _new(cls, shape, type, on_device, order=None, zeroed=False):
        if [n for n in shape if n < 0]:
            raise ValueError(f'the shape {shape} has a negative extent')
        return cls(_allocate(on_device, type, prod(shape), zeroed), shape, packed(shape, order))

    @classmethod
    def _type_for(cls, data):
        known = [item for item in flat_items(data) if not _is_unknown(item)]
        return (
            cls._usual_float
            if any(isinstance(item, float) for item in known)
            else Boolean
            if known and all(isinstance(item, bool) for item in known)
            else Int64
        )

    @classmethod
    def _from(cls, data, type, on_device):
        if isinstance(data, Array):
            return cls(data._pointer, data.shape, data._strides)._copy(type, on_device)
        made = cls._new(nested_shape(data), type or cls._type_for(data), on_device)
        for i, item in enumerate(flat_items(data)):
            _host_generate((), (made._pointer + i, ()), 'steps', item, 0)
        return made

    _type = property(lambda self: self._pointer.dtype)
    _on_device = property(lambda self: _pointer_parts(self._pointer)[1] == 'gmem')
    dtype = property(lambda self: self._types()[self._type])
    T = property(lambda self: self._permuted(range(self.ndim)[::-1]))

    def _view(self, shape, strides, offset=0):
        return type(self)(self._pointer + offset, shape, strides)

    def _axis(self, axis):
        return range(self.ndim)[axis]

    def _order(self):
        return sorted(range(self.ndim), key=lambda i: (-self._strides[i], self.shape[i] == 1))

    def _is_packed(self):
        return all(n == 1 or a == b for n, a, b in zip(self.shape, self._strides, packed(self.shape)))

    def _generate(self, kind, a, b):
        _host_generate(self.shape, (self._pointer, self._strides), kind, a, b)
        return self

    def _permuted(self, axes):
        if sorted(map(self._axis, axes)) != list(range(self.ndim)):
            raise ValueError(f'{tuple(axes)} is not an order of the {self.ndim} axes of {self.shape}')
        return self._view([self.shape[i] for i in axes], [self._strides[i] for i in axes])

    def _over(self, shape):
        if broadcast(self.shape, shape) != shape:
            raise ValueError(f'the shape {self.shape} cannot be broadcast to {shape}')
        return self._pointer, (0,) * (len(shape) - self.ndim) + tuple(
            [0 if n == 1 else by for n, by in zip(self.shape, self._strides)]
        )

    def _assign(self, source):
        if _is_unknown(source):
            _forget(self._pointer, 'it is assigned a value that is not known')
        elif isinstance(source, (int, float)):
            self._generate('steps', source, 0)
        else:
            given = (source if isinstance(source, Array) else self._from(source, self._type, False))._over(self.shape)
            _host_apply(self.shape, 'copy', '', (self._pointer, self._strides), given, given)
        return self

    def _like(self, type=None, on_device=None, zeroed=False, order='K'):
        # The order is NumPy's letter: C for row-major, F for column-major, and K to keep this array's.
        axes = None if order == 'C' else range(self.ndim)[::-1] if order == 'F' else self._order()
        return self._new(
            self.shape, type or self._type, self._on_device if on_device is None else on_device, axes, zeroed
        )

    def _copy(self, type=None, on_device=None, order='K'):
        return self._like(type, on_device, order=order)._assign(self)

    def _packed(self):
        return self if self._is_packed() else self._copy(order='C')

    def _apply(self, op, other=None, type=None, reflected=False):
        if other is None:
            other = self
        if isinstance(other, Array):
            widest = max(self._type, other._type, key=lambda each: (each.is_float, each.width))
        # A Python number widens the result only from Booleans to integers, and from either to floats.
        else:
            widest, other = max(self._type, self._type_for(other), key=_category), self._from(other, Float64, False)
        type = type or (
            self._usual_float
            if not widest.is_float
            and op not in ('add', 'sub', 'mul', 'floordiv', 'mod', 'abs', 'pow', 'maximum', 'minimum')
            else widest
        )
        shape = broadcast(self.shape, other.shape)
        made = self._like(type) if shape == self.shape else self._new(shape, type, self._on_device)
        left, right = (other, self) if reflected else (self, other)
        _host_apply(shape, op, '', made._over(shape), left._over(shape), right._over(shape))
        return made

    def _reduce(self, fold, axes, keep):
        axes = range(self.ndim) if axes is None else [self._axis(axis) for axis in sizes((axes,))]
        kept = tuple([1 if i in axes else n for i, n in enumerate(self.shape)])
        made = self._new(kept, Int64 if fold == 'add' and not self._type.is_float else self._type, self._on_device)
        own = self._over(self.shape)
        _host_apply(self.shape, 'copy', fold, made._over(self.shape), own, own)
        return made if keep else made.reshape([n for i, n in enumerate(self.shape) if i not in axes])

    def reshape(self, *shape):
        shape, count = sizes(shape), prod(self.shape)
        shape = tuple([count // -prod(shape) if n == -1 else n for n in shape])
        if prod(shape) != count:
            raise ValueError(f'{count} elements cannot have the shape {shape}')
        strides = self._strides_as(shape)
        return self._view(shape, strides) if strides is not None else self._packed().reshape(shape)

    def _strides_as(self, shape):
        # Neighbouring axes that step evenly are one run, and the new shape has to cut the same runs.
        runs = []
        for n, by in zip(self.shape[::-1], self._strides[::-1]):
            if runs and prod(runs[-1]) == by:
                runs[-1] = runs[-1][0] * n, runs[-1][1]
            elif n != 1:
                runs.append((n, by))
        strides, left, step = [], 1, 1
        for n in shape[::-1]:
            if left == 1 and n != 1 and runs:
                left, step = runs.pop(0)
            if n == 0 or left % n:
                return packed(shape) if n == 0 else None
            strides.insert(0, step)
            left, step = left // n, step * n
        return strides

    def _gathered(self, parts, at):
        picks = parts[at] if isinstance(parts[at], Array) else self._from(parts[at], None, False)
        if (
            picks.ndim > 1
            or picks._type is Boolean
            or picks.shape[0] > 64
            or not all(isinstance(part, slice) for part in parts[:at] + parts[at + 1 :])
        ):
            return _unknown('of indexing by lists and tensors, only a short one among slices is followed')
        source, before = self[(*parts[:at], slice(None), *parts[at + 1 :])], (slice(None),) * at
        made = self._new((*source.shape[:at], *picks.shape, *source.shape[at + 1 :]), self._type, self._on_device)
        for i, pick in enumerate(picks.tolist()):
            made[(*before, i)] = pick if _is_unknown(pick) else source[(*before, pick)]
        return made

    def __getitem__(self, index):
        parts = list(index) if isinstance(index, tuple) else [index]
        parts = [
            slice(
                *[bound.item() if isinstance(bound, Array) else bound for bound in (part.start, part.stop, part.step)]
            )
            if isinstance(part, slice)
            else part
            for part in parts
        ]
        lists = [
            i for i, part in enumerate(parts) if isinstance(part, (list, Array)) and getattr(part, 'shape', 1) != ()
        ]
        if lists:
            return self._gathered(parts, lists[0])
        named = len([part for part in parts if part is not None and part is not ...])
        if named > self.ndim:
            raise IndexError(f'there are {named} indices for the {self.ndim} axes of {self.shape}')
        at = parts.index(...) if ... in parts else len(parts)
        parts[at : at + 1] = [slice(None)] * (self.ndim - named)
        shape, strides, offset, axis = [], [], 0, 0
        for part in parts:
            n, by = (1, 1) if axis == self.ndim else (self.shape[axis], self._strides[axis])
            if part is None:
                shape, strides = [*shape, 1], [*strides, n * by]
            elif isinstance(part, slice):
                start, stop, step = part.indices(n)
                if step < 0:
                    return _unknown('a reversed slice of a tensor is not followed')
                shape, strides, offset = (
                    [*shape, len(range(start, stop, step))],
                    [*strides, by * step],
                    offset + start * by,
                )
            elif -n <= int(part) < n:
                offset += int(part) % n * by
            else:
                raise IndexError(f'there is no index {part} on axis {axis} of {self.shape}')
            axis += part is not None
        return self._view(shape, strides, offset)

    def __setitem__(self, index, value):
        target = Array.__getitem__(self, index)
        if _is_unknown(target):
            _forget(self._pointer, 'it is assigned through an index that is not followed')
        else:
            target._assign(value)

    def item(self):
        return _host_item(self._pointer)

    def tolist(self):
        return [Array.__getitem__(self, i).tolist() for i in range(self.shape[0])] if self.shape else self.item()

    def flatten(self, start_dim=0, end_dim=-1):
        return self.reshape(*self.shape[:start_dim], -1, *self.shape[end_dim:][1:])

    def squeeze(self, dim=None):
        return self[
            tuple(
                [
                    0 if n == 1 and (dim is None or self._axis(dim) == i) else slice(None)
                    for i, n in enumerate(self.shape)
                ]
            )
        ]

    def sum(self, dim=None, keepdim=False, axis=None, keepdims=False):
        return self._reduce('add', axis if dim is None else dim, keepdim or keepdims)

    def mean(self, *args, **how):
        total = self.sum(*args, **how)
        return total / (prod(self.shape) // prod(getattr(total, 'shape', ())))

    def all(self):
        return (self != 0)._reduce('minimum', None, False)

    def any(self):
        return (self != 0)._reduce('maximum', None, False)

    def __len__(self):
        return self.shape[0]

    def __iter__(self):
        return (self[i] for i in range(self.shape[0]))

    def __bool__(self):
        return self.item() != 0

    def __int__(self):
        return int(self.item())

    def __float__(self):
        return float(self.item())

    def __format__(self, spec):
        return format(self.item(), spec) if self.ndim == 0 else str(self)

    def __neg__(self):
        return self * -1

    def __abs__(self):
        return self._apply('abs')

    def __matmul__(self, other):
        batch = broadcast(self.shape[:-2], other.shape[:-2])
        left, right, letters = 'mk'[-self.ndim :], 'kn'[: other.ndim], 'abcdefgh'[: len(batch)]

        def spelled(x, own):
            return letters[len(letters) - max(0, x.ndim - 2) :] + own

        return einsum(f'{spelled(self, left)},{spelled(other, right)}->{letters}{left[:-1]}{right[1:]}', self, other)

    def __dlpack__(self, **how):
        return self._pointer, self.shape, self._strides

    def __argument__(self, model):
        from cutlass.cute.runtime import from_dlpack

        if isinstance(model, Array):
            return from_dlpack(self).mark_layout_dynamic().__value__
        return from_dlpack(self).__argument__(model)

    def __getattr__(self, name):
        if name[0] == '_':
            _no_attribute(name)
        result = _unknown(f"a tensor's {name} is not followed")
        if name[-1] == '_' or name in ('fill', 'sort'):
            _forget(self._pointer, f'{name} is not followed')
        return (lambda *args, **named: self) if name[-1] == '_' else result


for _op in 'add sub mul truediv floordiv mod pow'.split():
    setattr(Array, f'__{_op}__', lambda self, other, op=_op: self._apply(op, other))
    setattr(Array, f'__r{_op}__', lambda self, other, op=_op: self._apply(op, other, reflected=True))
    setattr(Array, f'__i{_op}__', lambda self, other, op=_op: self._assign(self._apply(op, other)))
for _op in 'eq ne lt le gt ge'.split():
    setattr(
        Array,
        f'__{_op}__',
        lambda self, other, op=_op: (
            NotImplemented if other is None or other is ... else self._apply(op, other, Boolean)
        ),
    )


def einsum(equation, *operands):
    inputs, _, output = equation.replace(' ', '').partition('->')
    if len(operands) > 2 or '.' in equation or '->' not in equation:
        return _unknown('this form of einsum is not followed')
    pairs, extents = list(zip(inputs.split(','), operands)), {}
    for letters, operand in pairs:
        for letter, n in zip(letters, operand.shape):
            if extents.get(letter, 1) not in (1, n) and n != 1:
                raise ValueError(f'the axis {letter} is {extents[letter]} in one operand and {n} in the other')
            extents[letter] = max(n, extents.get(letter, 1))
    made = operands[0]._new(tuple([extents[letter] for letter in output]), operands[0]._type, operands[0]._on_device)
    views = [
        (
            x._pointer,
            tuple([sum(by for own, by in zip(letters, x._over(x.shape)[1]) if own == letter) for letter in extents]),
        )
        for letters, x in [(output, made), *pairs]
    ]
    _host_apply(tuple(extents.values()), 'mul' if len(operands) == 2 else 'copy', 'add', views[0], views[1], views[-1])
    return made


def _doubles(x):
    return x._copy(Float64) if isinstance(x, Array) else Array._from(x, Float64, False)


def _distance(a, b):
    """Equal infinities are no distance apart, although their difference is NaN."""
    return abs(a - b)._apply('kept', a != b)


def are_close(a, b, rtol, atol, broadcasts=True):
    if _is_unknown(a) or _is_unknown(b):
        return _unknowable('an operand is not known')
    a, b = [x if isinstance(x, Array) else _doubles(x) for x in (a, b)]
    if not broadcasts and a.shape != b.shape:
        return False
    blank = [x for x in (a, b) if _is_blank(x._pointer)]
    if 0 not in broadcast(a.shape, b.shape) and blank:
        return Array.item(blank[0])
    a, b = _doubles(a), _doubles(b)
    # An infinite tolerance would let any number pass for an infinity.
    return Array.item(Array.all(_distance(a, b) <= abs(b)._apply('minimum', 1e300) * rtol + atol))


def require_close(a, b, rtol, atol):
    verdict = are_close(a, b, rtol, atol)
    if _is_unknown(verdict):
        _note_partial('this check was not made, since one side is not known')
    elif not verdict:
        _end_with(
            AssertionError(),
            f'the tensors differ by up to {_distance(_doubles(a), _doubles(b))._reduce("maximum", None, False).item():g}, with atol={atol} and rtol={rtol}',
        )


def _shown_rows(array, n):
    """Of a long axis, the first and last three, with None between them."""
    return [0, 1, 2, None, n - 3, n - 2, n - 1] if n > 6 and prod(array.shape) > 1000 else range(n)


def shown(array, open, close, cell):
    def text(x, indent):
        if x.ndim == 0:
            return cell(x.item())
        rows = ['...' if i is None else text(Array.__getitem__(x, i), indent + 1) for i in _shown_rows(array, len(x))]
        comma = ',' if open else ''
        return '[' + (comma + (' ' if x.ndim == 1 else '\n' * (x.ndim - 1) + ' ' * (indent + 1))).join(rows) + ']'

    return open + text(array, len(open)) + close


def shown_items(array):
    """The elements that shown() shows."""

    def items(x):
        if x.ndim == 0:
            return [x.item()]
        return [item for i in _shown_rows(array, len(x)) if i is not None for item in items(Array.__getitem__(x, i))]

    return items(array)
