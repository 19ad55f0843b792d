#define REFERENCE_MEMBERS(Self)                                                            \
  using Element = Element_;                                                                \
  using Storage = Storage_;                                                                \
  using StoragePointer = Storage*;                                                         \
  static constexpr int kPerUnit = sizeof_bits_v<Storage> / sizeof_bits_v<Element>;         \
  Storage* ptr_;                                                                           \
  int offset_;                                                                             \
  Self(Element* start = nullptr, long index = 0) : ptr_((Storage*)start) { place(index); } \
  void place(long index) {                                                                 \
    offset_ = (index % kPerUnit + kPerUnit) % kPerUnit;                                    \
    ptr_ += (index - offset_) / kPerUnit;                                                  \
  }                                                                                        \
  Storage* storage_pointer() const { return ptr_; }                                        \
  int element_offset() const { return offset_; }                                           \
  Element get() const { return ((Element*)ptr_)[offset_]; }                                \
  operator Element() const { return get(); }                                               \
  Self& operator+=(long by) {                                                              \
    place(offset_ + by);                                                                   \
    return *this;                                                                          \
  }                                                                                        \
  Self operator+(long by) const { return {(Element*)ptr_, offset_ + by}; }                 \
  Self& operator-=(long by) {                                                              \
    place(offset_ - by);                                                                   \
    return *this;                                                                          \
  }                                                                                        \
  Self operator-(long by) const { return {(Element*)ptr_, offset_ - by}; }                 \
  long operator-(Self const& other) const { return (ptr_ - other.ptr_) * kPerUnit + offset_ - other.offset_; }

namespace cutlass {
template <class Element_, class Storage_ = uint8_t> struct ConstSubbyteReference {
  REFERENCE_MEMBERS(ConstSubbyteReference);
};
template <class Element_, class Storage_ = uint8_t> struct SubbyteReference {
  REFERENCE_MEMBERS(SubbyteReference);
  SubbyteReference& set(Element x) {
    ((Element*)ptr_)[offset_] = x;
    return *this;
  }
  SubbyteReference& operator=(auto const& x) { return set(x); }
};
template <class Element, bool IsPacked = (sizeof_bits_v<Element> < 8)> struct ReferenceFactory {
  static Element& get(Element* start, long index) { return start[index]; }
  static Element* add_pointer_offset(Element* start, long index) { return start + index; }
};
}  // namespace cutlass

#undef REFERENCE_MEMBERS
