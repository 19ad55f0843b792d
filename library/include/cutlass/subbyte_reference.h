template <class Element_, class Storage_ = uint8_t> struct ConstSubbyteReference {
  using Element = Element_;
  using Storage = Storage_;
  using StoragePointer = Storage*;
  static constexpr int kPerUnit = sizeof_bits_v<Storage> / sizeof_bits_v<Element>;
  Storage* ptr_;
  int offset_;
  ConstSubbyteReference(Element* start = nullptr, long index = 0) : ptr_((Storage*)start) { place(index); }
  void place(long index) {
    offset_ = (index % kPerUnit + kPerUnit) % kPerUnit;
    ptr_ += (index - offset_) / kPerUnit;
  }
  Storage* storage_pointer() const { return ptr_; }
  int element_offset() const { return offset_; }
  Element get() const { return ((Element*)ptr_)[offset_]; }
  operator Element() const { return get(); }
  ConstSubbyteReference& operator+=(long by) {
    place(offset_ + by);
    return *this;
  }
  ConstSubbyteReference operator+(long by) const { return {(Element*)ptr_, offset_ + by}; }
  ConstSubbyteReference& operator-=(long by) {
    place(offset_ - by);
    return *this;
  }
  ConstSubbyteReference operator-(long by) const { return {(Element*)ptr_, offset_ - by}; }
  long operator-(ConstSubbyteReference const& other) const {
    return (ptr_ - other.ptr_) * kPerUnit + offset_ - other.offset_;
  }
};
template <class Element_, class Storage_ = uint8_t> struct SubbyteReference {
  using Element = Element_;
  using Storage = Storage_;
  using StoragePointer = Storage*;
  static constexpr int kPerUnit = sizeof_bits_v<Storage> / sizeof_bits_v<Element>;
  Storage* ptr_;
  int offset_;
  SubbyteReference(Element* start = nullptr, long index = 0) : ptr_((Storage*)start) { place(index); }
  void place(long index) {
    offset_ = (index % kPerUnit + kPerUnit) % kPerUnit;
    ptr_ += (index - offset_) / kPerUnit;
  }
  Storage* storage_pointer() const { return ptr_; }
  int element_offset() const { return offset_; }
  Element get() const { return ((Element*)ptr_)[offset_]; }
  operator Element() const { return get(); }
  SubbyteReference& operator+=(long by) {
    place(offset_ + by);
    return *this;
  }
  SubbyteReference operator+(long by) const { return {(Element*)ptr_, offset_ + by}; }
  SubbyteReference& operator-=(long by) {
    place(offset_ - by);
    return *this;
  }
  SubbyteReference operator-(long by) const { return {(Element*)ptr_, offset_ - by}; }
  long operator-(SubbyteReference const& other) const {
    return (ptr_ - other.ptr_) * kPerUnit + offset_ - other.offset_;
  }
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
