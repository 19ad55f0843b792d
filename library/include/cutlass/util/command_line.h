namespace cutlass {
struct CommandLine {
  string program_path;
  vector<string> keys, values, args;
  CommandLine(int argc, char const** argv) : program_path(argv[0]) {
    for (int i = 1; i < argc; ++i) {
      string word = argv[i];
      size_t equals = word.find("=");
      if (word.find("--") != 0) {
        args.push_back(word);
        continue;
      }
      keys.push_back(equals == string::npos ? word.substr(2) : word.substr(2, equals - 2));
      values.push_back(equals == string::npos ? string("") : word.substr(equals + 1));
    }
  }
  template <class T> static void read(string const& text, T& into) {
    if constexpr (is_same_v<T, bool>)
      into = text != "0" && text != "false";
    else if constexpr (!__is_number(into))
      into = text;
    else if constexpr (is_same_v<T, char>)
      into = text.empty() ? into : text[0];
    else if (!text.empty())
      into = T(atof(text.c_str()));
  }
  bool check_cmd_line_flag(char const* name) const { return std::count(keys.begin(), keys.end(), string(name)) > 0; }
  size_t num_naked_args() const { return args.size(); }
  int parsed_argc() const { return keys.size(); }
  void get_cmd_line_argument(auto name, auto& into) const {
    if constexpr (__is_number(name)) {
      if (name < args.size()) read(args[name], into);
    } else {
      // The examples go on to test a letter that they never set, if its option is not given.
      if constexpr (is_same_v<decay_t<decltype(into)>, char>)
        if (!__is_known(into)) into = 0;
      for (int i = 0; i < keys.size(); ++i)
        if (keys[i] == string(name)) read(values[i], into);
    }
  }
  void get_cmd_line_argument(char const* name, auto& into, auto otherwise) const {
    into = otherwise;
    get_cmd_line_argument(name, into);
  }
};
}  // namespace cutlass
