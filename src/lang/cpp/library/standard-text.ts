/** Declares an algorithm twice: with a comparison as its last parameter, and without. */
function comparing(head: string, params: readonly string[], body: string): string {
  const name = head.split(' ').at(-1);
  const declared = params.map((param) => `auto ${param}`).join(', ');
  return `${head}(${declared}, auto before) { ${body} }
${head}(${declared}) { return std::${name}(${params.join(', ')}, less<void>{}); }`;
}

function extreme(name: string, secondWins: string): string {
  return `template <class T = void> constexpr auto ${name}(auto a, auto b) {
  if constexpr (__is_number(a) && is_void_v<T>) return cute::${name}(a, b);
  else if constexpr (__is_number(a)) return cute::${name}(T(a), T(b));
  else return ${secondWins} ? b : a;
}
auto ${name}(auto a, auto b, auto before) { return ${secondWins.replace(/(.) < (.)/, 'before($1, $2)')} ? b : a; }
template <class T = void> auto ${name}(auto list) { auto best = __part<0>(list); for (auto item : list) best = std::${name}(best, item); return best; }`;
}

// Insertion after equal elements keeps the sort stable.
const SORT = `for (long i = 1, n = last - first; i < n; ++i) {
  auto item = first[i];
  auto at = std::partition_point(first, first + i, [&](auto const& other) { return !before(item, other); });
  if constexpr (is_pointer_v<decltype(at)>) { __move(at + 1, at, first + i - at); __fill(at, 1, item); }
  else for (long j = i; j > at - first; --j) swap(first[j], first[j - 1]);
}`;

const RANGE = ['first', 'last'];

/** The names of `std` that are not also CUTLASS's. Iterators are pointers, and one name calls another with `std::`. */
export const STANDARD_TEXT = `
${extreme('min', 'b < a')}
${extreme('max', 'a < b')}
long lround(auto x) { return round(x); }
constexpr auto clamp(auto x, auto low, auto high) { return std::min(std::max(x, low), high); }
template <size_t I> decltype(auto) get(auto&& whole) { return __part<I>(whole); }
decltype(auto) apply(auto f, auto const& whole) { return cute::apply(whole, f); }
template <class Places> struct __tied {
  Places places;
  void operator=(auto const& whole) { for_each(tuple_seq<Places>{}, [&](auto i) { *cute::get<i>(places) = __part<i>(whole); }); }
  auto values() const { return cute::transform(places, [](auto place) { return *place; }); }
  bool operator<(auto const& other) const { return values() < other.values(); }
  bool operator==(auto const& other) const { return values() == other.values(); }
};
auto tie(auto&... places) { auto all = make_tuple(&places...); return std::__tied<decltype(all)>{all}; }
template <class T> T exchange(T& place, auto value) { T old = place; place = value; return old; }
template <class T> T bit_cast(auto from) { return *(T*)&from; }

auto begin(auto& range) { return range.begin(); }
auto end(auto& range) { return range.end(); }
auto data(auto& range) { return range.begin(); }
constexpr size_t size(auto const& range) { return range.size(); }
long distance(auto first, auto last) { return last - first; }
auto next(auto at, long by = 1) { return at + by; }
auto prev(auto at, long by = 1) { return at - by; }

void iota(auto first, auto last, auto value) { for (long i = 0, n = last - first; i < n; ++i) first[i] = value + i; }
void generate(auto first, auto last, auto f) { for (long i = 0, n = last - first; i < n; ++i) first[i] = f(); }
void for_each(auto first, auto last, auto f) { for (long i = 0, n = last - first; i < n; ++i) f(first[i]); }
auto transform(auto first, auto last, auto to, auto f) { for (long i = 0, n = last - first; i < n; ++i) to[i] = f(first[i]); return to + (last - first); }
auto copy_n(auto first, long n, auto to) { __copy(to, first, n); return to + n; }
auto accumulate(auto first, auto last, auto total, auto f) { for (long i = 0, n = last - first; i < n; ++i) total = f(total, first[i]); return total; }
auto accumulate(auto first, auto last, auto total) { for (long i = 0, n = last - first; i < n; ++i) total = total + first[i]; return total; }
auto find_if(auto first, auto last, auto f) { for (long i = 0, n = last - first; i < n; ++i) if (f(first[i])) return first + i; return last; }
auto find(auto first, auto last, auto value) { return std::find_if(first, last, [&](auto const& x) { return x == value; }); }
long count_if(auto first, auto last, auto f) { long found = 0; for (long i = 0, n = last - first; i < n; ++i) found += bool(f(first[i])); return found; }
long count(auto first, auto last, auto value) { return std::count_if(first, last, [&](auto const& x) { return x == value; }); }
bool any_of(auto first, auto last, auto f) { return std::find_if(first, last, f) != last; }
bool none_of(auto first, auto last, auto f) { return !std::any_of(first, last, f); }
bool all_of(auto first, auto last, auto f) { return std::none_of(first, last, [&](auto const& x) { return !f(x); }); }
bool equal(auto first, auto last, auto other) { for (long i = 0, n = last - first; i < n; ++i) if (!(first[i] == other[i])) return false; return true; }
bool lexicographical_compare(auto a, auto aEnd, auto b, auto bEnd) {
  for (; a != aEnd && b != bEnd; ++a, ++b) if (*a < *b || *b < *a) return *a < *b;
  return b != bEnd;
}
void reverse(auto first, auto last) { for (long i = 0, n = last - first; i < n / 2; ++i) swap(first[i], first[n - 1 - i]); }
auto unique(auto first, auto last) {
  long kept = 0;
  for (long i = 0, n = last - first; i < n; ++i) if (kept == 0 || !(first[kept - 1] == first[i])) first[kept++] = first[i];
  return first + kept;
}
auto partition_point(auto first, auto last, auto f) {
  for (long n = last - first; n > 0; n /= 2) if (f(first[n / 2])) first = first + (n - n / 2);
  return first;
}
${comparing('void sort', RANGE, SORT)}
${comparing('void stable_sort', RANGE, 'std::sort(first, last, before);')}
${comparing('bool is_sorted', RANGE, 'for (long i = 1, n = last - first; i < n; ++i) if (before(first[i], first[i - 1])) return false; return true;')}
${comparing('auto max_element', RANGE, 'auto best = first; for (auto p = first; p < last; ++p) if (before(*best, *p)) best = p; return best;')}
${comparing('auto min_element', RANGE, 'auto best = first; for (auto p = first; p < last; ++p) if (before(*p, *best)) best = p; return best;')}
${comparing('auto lower_bound', [...RANGE, 'value'], 'return std::partition_point(first, last, [&](auto const& x) { return before(x, value); });')}
${comparing('auto upper_bound', [...RANGE, 'value'], 'return std::partition_point(first, last, [&](auto const& x) { return !before(value, x); });')}

template <class K, class Less = less<K>> using set = __sorted<K, K, false, true, Less>;
template <class K, class V, class Less = less<K>> using map = __sorted<K, pair<K, V>, true, true, Less>;
template <class K> using unordered_set = __sorted<K, K, false, false, less<K>>;
template <class K, class V> using unordered_map = __sorted<K, pair<K, V>, true, false, less<K>>;

struct nullopt_t {};
constexpr std::nullopt_t nullopt{};
template <class T> struct optional {
  bool present = false; T held;
  optional() {}
  optional(std::nullopt_t) {}
  optional(T const& x) : present(true), held(x) {}
  bool has_value() const { return present; }
  operator bool() const { return present; }
  T& value() { assert(present); return held; }
  T& operator*() { return held; }
  T* operator->() { return &held; }
  T value_or(T other) const { return present ? held : other; }
};
template <size_t N> struct bitset {
  unsigned long bits;
  bitset(unsigned long given = 0) : bits(N < 64 ? given & ((1ul << N) - 1) : given) { if (N > 64) bits = __unknown("a bitset of more than 64 bits is not modelled"); }
  bool test(size_t i) const { return bits >> i & 1; }
  void set(size_t i, bool on = true) { bits = bits & ~(1ul << i) | (unsigned long)on << i; }
  size_t count() const { return popcount(bits); }
  unsigned long to_ulong() const { return bits; }
  string to_string() const { string text; for (int i = N - 1; i >= 0; --i) text += test(i) ? '1' : '0'; return text; }
  friend ostream& operator<<(ostream& out, bitset const& x) { return out << x.to_string(); }
};
template <class T> auto make_unique(auto... args) {
  if constexpr (is_array_v<T>) return vector<remove_extent_t<T>>(args...);
  else return new T(args...);
}
`;
