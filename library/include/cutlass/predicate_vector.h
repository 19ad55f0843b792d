namespace cutlass {
template <int Count, int PerByte = 4, int Start = 0> struct PredicateVector {
  static constexpr int kPredicates = Count, kPredicatesPerByte = PerByte, kPredicateStart = Start;
  static constexpr int kBytes = (Count + PerByte - 1) / PerByte, kWordCount = (kBytes + 3) / 4;
  static_assert(Start + PerByte <= 8, "the predicates of a byte must fit in it");
  using Storage = uint32_t;
  static constexpr Storage kByteMask = ((1 << PerByte) - 1) << Start;
  Storage words[kWordCount];
  struct Iterator {
    PredicateVector* of;
    int bit;
    Iterator(PredicateVector& all, int start = 0) : of(&all), bit(start) {}
    Iterator& operator+=(int by) {
      bit += by;
      return *this;
    }
    Iterator& operator++() { return *this += 1; }
    Iterator operator++(int) {
      bit += 1;
      return {*of, bit - 1};
    }
    Iterator operator+(int by) const { return {*of, bit + by}; }
    Iterator& operator-=(int by) {
      bit -= by;
      return *this;
    }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator--(int) {
      bit -= 1;
      return {*of, bit + 1};
    }
    Iterator operator-(int by) const { return {*of, bit - by}; }
    bool operator==(Iterator const& other) const { return bit == other.bit; }
    bool operator!=(Iterator const& other) const { return bit != other.bit; }
    bool get() const { return of->at(bit); }
    bool at() const { return of->at(bit); }
    bool operator*() const { return of->at(bit); }
    void set(bool holds = true) { of->set(bit, holds); }
  };
  using ConstIterator = Iterator;
  struct TrivialIterator {
    TrivialIterator(auto const&... ignored) {}
    TrivialIterator& operator++(auto... postfix) { return *this; }
    bool operator*() const { return true; }
  };
  PredicateVector(bool holds = true) { fill(holds); }
  void fill(bool holds = true) {
    for (int i = 0; i < kWordCount; ++i) words[i] = holds ? ~0u : 0u;
  }
  void clear() { fill(false); }
  void enable() { fill(true); }
  static int place(int i) { return i / PerByte * 8 + i % PerByte + Start; }
  bool at(int i) const { return words[place(i) / 32] >> place(i) % 32 & 1; }
  bool operator[](int i) const { return at(i); }
  void set(int i, bool holds = true) { words[place(i) / 32] ^= Storage(at(i) != holds) << place(i) % 32; }
  PredicateVector& operator&=(PredicateVector const& other) {
    for (int i = 0; i < kWordCount; ++i) words[i] &= other.words[i];
    return *this;
  }
  PredicateVector& operator|=(PredicateVector const& other) {
    for (int i = 0; i < kWordCount; ++i) words[i] |= other.words[i];
    return *this;
  }
  // CUTLASS keeps its masks in a bool, so it tests only the lowest bit of each word, and not of a last word that is
  // full.
  bool is_zero() const {
    bool seen = false, any = false;
    for (int i = 0; i < kWordCount - (kBytes % 4 == 0); ++i) seen = seen || words[i] & 1;
    for (int i = 0; i < Count; ++i) any = any || at(i);
    if (any && !seen)
      __warn("is_zero gives true although a predicate is set: CUTLASS tests only the lowest bit of each word");
    return !seen;
  }
  Iterator begin() { return {*this, 0}; }
  Iterator end() { return {*this, Count}; }
  Iterator const_begin() { return {*this, 0}; }
  Iterator const_end() { return {*this, Count}; }
};
}  // namespace cutlass
