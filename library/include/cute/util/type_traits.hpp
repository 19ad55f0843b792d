namespace cute {
template <class Tuple> using tuple_seq = make_seq<tuple_size_v<Tuple>>;
template <class Tuple> using tuple_rseq = make_rseq<tuple_size_v<Tuple>>;
template <class T> using rank_t = decltype(rank(declval<T>()));
template <class T> using cosize_t = decltype(cosize(declval<T>()));
template <class A, class B> using is_congruent = decltype(congruent(declval<A>(), declval<B>()));
template <class A, class B> using is_weakly_congruent = decltype(weakly_congruent(declval<A>(), declval<B>()));
template <class A, class B> using is_compatible = decltype(compatible(declval<A>(), declval<B>()));
template <class T> using is_flat = bool_constant<(depth_v<T> <= 1)>;
template <class T> using iter_value_t = remove_cvref_t<decltype(*declval<T>())>;
template <class T> using iter_element_t = iter_value_t<T>;
template <class P> using gmem_ptr = decltype(make_gmem_ptr(declval<P>()));
template <class P> using smem_ptr = decltype(make_smem_ptr(declval<P>()));
template <class P> using rmem_ptr = decltype(make_rmem_ptr(declval<P>()));
template <class F, class First, class... Rest> constexpr auto is_valid(F&& f, First&& first, Rest&&... rest) {
  return bool_constant<requires { f(first, rest...); }>{};
}
}  // namespace cute
