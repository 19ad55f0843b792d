namespace cute {
template <class Iterator> struct ViewEngine {
  using iterator = Iterator;
  using value_type = iter_value_t<Iterator>;
  using element_type = value_type;
  using reference = value_type;
};
template <class Iterator> using ConstViewEngine = ViewEngine<Iterator>;
}  // namespace cute
