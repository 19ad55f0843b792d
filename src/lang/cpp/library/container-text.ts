/** `more` is further members. */
export function arrayType(head: string, more = ''): string {
  return `${head} {
  using value_type = T; using element_type = T; using Element = T; using iterator = T*;
  static constexpr int kElements = N;
  T elements[N];
  T* data() { return elements; }
  T* begin() { return elements; }
  T* end() { return elements + N; }
  T& operator[](long i) { return elements[i]; }
  T& at(long i) { return elements[i]; }
  T& front() { return elements[0]; }
  T& back() { return elements[N - 1]; }
  T* cbegin() { return elements; }
  T* cend() { return elements + N; }
  bool operator==(auto const& other) const { return std::equal(begin(), end(), other.begin()); }
  bool operator!=(auto const& other) const { return !(*this == other); }
  bool operator<(auto const& other) const { return std::lexicographical_compare(begin(), end(), other.begin(), other.end()); }
  static constexpr bool empty() { return N == 0; }
  static constexpr size_t size() { return N; }
  void fill(T value) { __fill(elements + 0, N, value); }
  void clear() { __fill(elements + 0, N, T(0)); }
  ${more}
};`;
}

const ARRAYS = [
  'template <class T, size_t N> struct array',
  'template <class T, size_t N> struct array_subbyte',
  'template <class T, size_t N> struct alignas(sizeof_bits_v<T> < 8 ? 1 : 16) ArrayEngine',
  'template <class T, size_t N, size_t A = 16> struct alignas(A) array_aligned',
].map((head) => arrayType(head));

export const CONTAINER_TEXT = `
${ARRAYS.join('\n')}
// CuTe's functions, as they are overloaded for arrays.
template <size_t I> decltype(auto) __array_get(auto&& a) { return __part<I>(a); }
void __array_fill(auto& a, auto value) { a.fill(value); }
void __array_clear(auto& a) { a.clear(); }
auto __array_size(auto const& a) { return a.size(); }
auto __array_reverse(auto a) { std::reverse(a.begin(), a.end()); return a; }
template <size_t A, class Child = void> struct alignas(A) aligned_struct {};
template <class A, class B> struct pair {
  using first_type = A; using second_type = B;
  A first; B second;
  bool operator==(auto const& other) const { return first == other.first && second == other.second; }
  bool operator!=(auto const& other) const { return !(*this == other); }
  bool operator<(auto const& other) const { return first < other.first || (!(other.first < first) && second < other.second); }
  bool operator>(auto const& other) const { return other < *this; }
};
template <class A, class B> auto make_pair(A a, B b) { return pair<A, B>{a, b}; }
template <class T> using initializer_list = T[];

template <class T> struct __reversed {
  T* after;
  T& operator*() const { return after[-1]; }
  T* operator->() const { return after - 1; }
  T& operator[](long i) const { return after[-1 - i]; }
  __reversed& operator++() { --after; return *this; }
  __reversed operator+(long n) const { return {after - n}; }
  long operator-(__reversed const& other) const { return other.after - after; }
  bool operator==(__reversed const& other) const { return after == other.after; }
  bool operator!=(__reversed const& other) const { return after != other.after; }
};

template <class T, bool OnDevice> struct __vector {
  using value_type = T; using iterator = T*; using const_iterator = T*; using size_type = size_t;
  T* items; size_t count;
  __vector() { start(0); }
  __vector(size_t n) { start(n); if constexpr (!__starts_plainly<T>()) put(0, n, T()); }
  __vector(size_t n, T value) { start(n); put(0, n, value); }
  template <class U> __vector(U* first, U* last) { start(last - first); take(0, first, count); }
  __vector(initializer_list<T> const& list) { start(list.size()); take(0, list, count); }
  template <class U, bool D> __vector(__vector<U, D> const& other) { start(other.count); take(0, other.items, count); }
  template <class U, bool D> void operator=(__vector<U, D> const& other) { grow(other.count); take(0, other.items, count); }
  void start(size_t n) { count = n; items = __allocate<T, OnDevice>(n); }
  void grow(size_t n) { items = __resize(items, count, n); count = n; }
  void put(size_t at, size_t n, T const& value) {
    if constexpr (__copies_plainly<T>()) __fill(items + at, n, value);
    else for (size_t i = 0; i < n; ++i) __fill(items + at + i, 1, T(value));
  }
  void take(size_t at, auto const* from, size_t n) {
    if constexpr (__copies_plainly<T>()) __copy(items + at, from, n);
    else for (size_t i = 0; i < n; ++i) __fill(items + at + i, 1, T(from[i]));
  }
  long open(T* place, size_t n) { long at = place - items; grow(count + n); __move(items + at + n, items + at, count - n - at); return at; }
  void resize(size_t n, T value) { size_t old = count; grow(n); if (n > old) put(old, n - old, value); }
  void resize(size_t n) { if (count == 0 && __starts_plainly<T>()) start(n); else resize(n, T()); }
  void assign(size_t n, T value) { grow(n); put(0, n, value); }
  template <class U> void assign(U* first, U* last) { grow(last - first); take(0, first, count); }
  T* insert(T* place, T value) { long at = open(place, 1); put(at, 1, value); return items + at; }
  template <class U> T* insert(T* place, U* first, U* last) { long at = open(place, last - first); take(at, first, last - first); return items + at; }
  T* erase(T* first, T* last) { __move(first, last, end() - last); count -= last - first; return first; }
  T* erase(T* place) { return erase(place, place + 1); }
  bool operator==(auto const& other) const { return count == other.count && std::equal(begin(), end(), other.begin()); }
  bool operator!=(auto const& other) const { return !(*this == other); }
  bool operator<(auto const& other) const { return std::lexicographical_compare(begin(), end(), other.begin(), other.end()); }
  auto rbegin() { return __reversed<T>{end()}; }
  auto rend() { return __reversed<T>{begin()}; }
  T* cbegin() { return items; }
  T* cend() { return items + count; }
  void reset(size_t n) { resize(n); }
  void reserve(size_t n) {}
  void shrink_to_fit() {}
  void swap(__vector& other) { std::swap(items, other.items); std::swap(count, other.count); }
  size_t bytes() const { return (count * sizeof_bits_v<T> + 7) / 8; }
  void clear() { count = 0; }
  void push_back(T value) { grow(count + 1); __fill(items + count - 1, 1, value); }
  T& emplace_back(auto&&... parts) { push_back(T(parts...)); return back(); }
  void pop_back() { count -= 1; }
  void copy_from_host(T const* from) { __copy(items, from, count); }
  void copy_to_host(T* to) { __copy(to, items, count); }
  T* data() { return items; }
  T* get() { return items; }
  T* begin() { return items; }
  T* end() { return items + count; }
  T& operator[](long i) { return items[i]; }
  T& at(long i) { return items[i]; }
  T& front() { return items[0]; }
  T& back() { return items[count - 1]; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
};
template <class T> using vector = __vector<T, false>;
template <class T> using host_vector = __vector<T, false>;
template <class T> using device_vector = __vector<T, true>;
template <class T> using universal_vector = __vector<T, true>;
template <class T> using DeviceAllocation = __vector<T, true>;

template <class Iterator> struct ViewEngine {
  using iterator = Iterator; using value_type = iter_value_t<Iterator>; using element_type = value_type; using reference = value_type;
};
template <class Iterator> using ConstViewEngine = ViewEngine<Iterator>;

// Sets and maps are sorted vectors. The order of a hashed one depends on the library, so it cannot be walked.
template <class K, class T, bool IsMap, bool Ordered, class Less> struct __sorted {
  using key_type = K; using value_type = T;
  vector<T> items;
  __sorted() {}
  __sorted(initializer_list<T> const& list) { for (auto const& item : list) insert(item); }
  template <class U> __sorted(U* first, U* last) { insert(first, last); }
  static auto const& key(T const& item) { if constexpr (IsMap) return item.first; else return item; }
  T* lower_bound(K const& k) { return std::partition_point(items.begin(), end(), [&](T const& item) { return Less{}(key(item), k); }); }
  T* upper_bound(K const& k) { T* at = lower_bound(k); return at + holds(at, k); }
  bool holds(T* at, K const& k) { return at != end() && !Less{}(k, key(*at)); }
  T* find(K const& k) { T* at = lower_bound(k); return holds(at, k) ? at : end(); }
  size_t count(K const& k) { return find(k) != end(); }
  bool contains(K const& k) { return find(k) != end(); }
  auto insert(T item) { T* at = lower_bound(key(item)); bool fresh = !holds(at, key(item)); return pair<T*, bool>{fresh ? items.insert(at, item) : at, fresh}; }
  template <class U> void insert(U* first, U* last) { for (; first != last; ++first) insert(*first); }
  auto emplace(auto&&... parts) { return insert(T(parts...)); }
  size_t erase(K const& k) { T* at = find(k); if (at == end()) return 0; items.erase(at); return 1; }
  auto& operator[](K const& k) { T* at = lower_bound(k); if (!holds(at, k)) at = items.insert(at, T{k}); return at->second; }
  auto& at(K const& k) { assert(contains(k)); return find(k)->second; }
  T* begin() { if constexpr (Ordered) return items.begin(); else return __unknown("the order of a hashed container is not modelled"); }
  T* end() { return items.end(); }
  auto rbegin() { return items.rbegin(); }
  auto rend() { return items.rend(); }
  size_t size() const { return items.size(); }
  bool empty() const { return items.empty(); }
  void clear() { items.clear(); }
  void reserve(size_t n) {}
  bool operator==(auto const& other) const { return items == other.items; }
};
`;
