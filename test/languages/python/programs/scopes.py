import functools

def grads(a):
    return a, *([None] * 2), *(1, 2)
print(grads(1), [*range(2), *"ab"], max(*[1, 5] if True else [0], 3))
head, *rest = *[1, 2], 3
print(head, rest)

x = 'module'
def shadow():
    try:
        print(x)
    except NameError:
        print('unbound')
    x = 1
shadow()

def counter(n):
    def step(by=1):
        nonlocal n
        n += by
        return n
    return step, lambda: n
step, now = counter(5)
print(step(), step(3), now())

def late():
    fs = [lambda: i for i in range(3)]
    gs = [lambda i=i: i for i in range(3)]
    found = [y for v in (1, 2, 3) if (y := v * v) > 1]
    return [f() for f in fs], [g() for g in gs], found, y
print(late())

class Config:
    x = 'class'
    sizes = [x for _ in range(1)]
    own = x
    def read(self):
        return x
print(Config.sizes, Config.own, Config().read())

def set_global():
    global made
    made = len
set_global()
def size(v):
    return len(v)
print(size('abc'))
len = lambda v: -1
print(size('abc'))
del len
print(size('abc'), made('ab'))

order = []
def note(v):
    order.append(v)
    return v
table = {}
table[note('key')] = note('value')
print(order, note(1) < note(0) < note(2), order)
a = b = []
a += [1]
t = (1,)
u = t
t += (2,)
print(b, u)
i, xs = 0, [0, 0]
i, xs[i] = 1, 5
print(xs)

def echo():
    got = yield 1
    while got != 'end':
        try:
            got = yield got
        except ValueError:
            got = yield 'caught'
    return 'done'
def outer():
    result = yield from echo()
    yield result
g = outer()
print(next(g), g.send(7), g.throw(ValueError('x')), g.send('end'))
it = iter([1, 2, 3, 4])
print(2 in it, list(it))
lazy = (note(v) for v in (8, 9))
print(order[-1], next(lazy), order[-1])

def finish():
    for i in range(3):
        try:
            if i == 1:
                continue
            if i == 2:
                return 'body'
        finally:
            print('finally', i)
    else:
        return 'else'
print(finish())
for n in (0, 2):
    while n:
        n -= 1
        if n == 1:
            break
    else:
        print('no break')

def logged(f):
    @functools.wraps(f)
    def inner(*args, **named):
        return f(*args, **named)
    return inner
@logged
def tile(m, /, n=2, *more, k=3, **rest):
    return m, n, more, k, rest
print(tile(1), tile(1, 2, 3, k=4, m=5), tile.__name__)
