import argparse, math, os

print(7 // 2, -7 // 2, -7 % 3, 7 / 2, 2 ** 10, 2 ** -1, 1 << 62, 2 ** 64 - 1, (2 ** 64 - 1) & 0xFF, ~5, 0b101 ^ 0o7, 1_000, True + True)
print(0.1 + 0.2, 1e-5, 1e16, 3.0, -0.0, float("inf"), round(2.5), round(2.675, 2), int(-2.9), abs(-3), 5 % -3, 7.5 // 2)
print(math.log2(64), int(math.log2(8)), math.ceil(7 / 2), math.gcd(12, 18), math.sqrt(2), math.prod((2, 3)), math.exp(0))
name, x = "tile", 3.14159
print(f"{name:>8}|{name!r:<8}|{42:05d}|{x:.2f}|{x:10.3e}|{255:#x}|{1234567:,}|{0.25:.0%}|{name=}|{x:{8}.{3}}|{{}}")
print("%d %5.1f %s %-4s| %%" % (3, 2.55, (1, 2), "a"), "{0} {b} {0:3}".format(1, b=2), 'a\tb\\n', r"\d", "it's", ["it's", 'say "a"'])
print("a,b , c".split(","), " x ".strip(), "-".join(map(str, (1, 2))), "sm_90a"[3:-1], "Abc".upper(), "abc".startswith(("x", "a")), "aXbX".replace("X", ""), "=" * 3)
items = [3, 1, 2]
items.append(4); items.sort(); items += [9]; items[1:3] = [7]; del items[0]
print(items, items[::-1], items[-1], items.index(4), items.pop(), [0] * 3, (1,) * 2 + (2,), (1,), (), range(2, 9, 3), list(range(5, 0, -2)))
table = {"a": 1, (1, 2): [3]}
table["b"] = table.get("c", 5); table[(1, 2)].append(4)
print(table, "a" in table, list(table.items())[0], {**table, "a": 0}["a"], len(table), dict(x=1), {1, 2} <= {1, 2, 3}, (1, 2) < (1, 3))
print(type(3), type(3.0).__name__, isinstance(True, int), str(None), bool(""), 1, 2, sep=";", end="!\n")

parser = argparse.ArgumentParser()
parser.add_argument("--mnk", type=lambda s: tuple(int(n) for n in s.split(",")), default="1,2,3")
parser.add_argument("--major", choices=["k", "m"], default="k")
parser.add_argument("--skip-check", action="store_true")
parser.add_argument("--sizes", nargs="+", type=int)
for words in ([], ["--mnk=4,5,6", "--skip-check", "--sizes", "1", "2", "--major", "m"]):
    args = parser.parse_args(words)
    print(args.mnk, args.major, args.skip_check, args.sizes)

parser = argparse.ArgumentParser()
parser.add_argument("files", nargs="*")
parser.add_argument("--fast", action="store_true")
parser.add_argument("--check", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("--flag", action="append", default=["-g"])
args, spare = parser.parse_known_args(["--no-fast", "--no-check", "--flag=-O3"])
print(args.files, args.fast, args.check, args.flag, spare)

print("a  b   c".split(None, 1), " a  b   c ".rsplit(None, 1), "a b ".split(None, 1), "a ".split(None, 1), "a<>b<>c".rsplit("<>", 1), "a,b".split(",", 1))
print("%-05d|%05s|%05d" % (3, "a", -3), "-5".zfill(4), "5".zfill(3), "".zfill(1))
print(math.isclose(math.inf, math.inf), math.isclose(math.inf, 1.0), math.isclose(1.0, 1 + 1e-12))
print(os.path.join("", "a"), os.path.join("a/", "b", "c"), os.path.join("a", "/b"))
