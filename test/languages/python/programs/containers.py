print({3, 1, 2}, list({8, 1, 32, 16}), list({128, 64, 256, 32}), {5, 4} | {1})
for t in {64, 32, 128}:
    print(t)


s = {1, 2, 3}
t = s
t -= {1}
print(s)
t &= {2}
print(s)
print(s.pop())


print('abcabc'.find('a', 1, 3), 'abcabc'.rfind('a', 0, 2), 'abc'.find('c', -1), 'abcabc'.find('a', -3))


print('a_b'.count('_'), 'abc'.endswith('b', 0, 2))


d = {'a': 1}
k = d.keys()
d['b'] = 2
print(list(k), len(k))


d = {'a': 1, 'b': 2}
try:
    for k in d:
        d[k + 'x'] = 1
    print(d)
except RuntimeError:
    print('changed')


a = [1, 2]
b = a
a *= 2
print(b)
t = (1, [2])
print(t * 2, [0] * -1)


import copy


class A:
    def __init__(s):
        s.x = [1]
        s.y = s.x


a = A()
b = copy.deepcopy(a)
b.x.append(2)
print(a.x, b.y, copy.copy(a).x is a.x)


class B:
    def __copy__(s):
        return 5

    def __deepcopy__(s, memo):
        return 6


print(copy.copy(B()), copy.deepcopy([B()]))


l = [3, 1, 2]
r = reversed(l)
l[0] = 9
print(list(r))
e = enumerate(l)
l.append(4)
print(list(e))


class A:
    def __eq__(self, o):
        return True


try:
    print(len({A(), A()}))
except TypeError:
    print('unhashable')


sizes = [1, 2, 3, 4]
match sizes:
    case [a, *middle, b]:
        print(a, middle, b)
frozen = frozenset({1})
other = frozen
other |= {2}
print(frozen, other)
