char* optarg = nullptr;
int optind = 1, opterr = 1, optopt = 0;
// The letter that is next in a word such as `-abc`.
int __option_at = 1;

// It stops at the first word that is no option, as POSIX says.
int getopt(int argc, char* const* argv, char const* letters) {
  if (optind >= argc || argv[optind][0] != '-' || !argv[optind][1]) return -1;
  char* word = argv[optind];
  if (strcmp(word, "--") == 0) return ++optind, -1;
  char const* found = strchr(letters, optopt = word[__option_at++]);
  bool takes_value = found && found[1] == ':';
  optarg = takes_value && word[__option_at] ? word + __option_at : nullptr;
  if (takes_value || !word[__option_at]) ++optind, __option_at = 1;
  if (takes_value && !optarg && found[2] != ':') {
    if (optind == argc) return letters[0] == ':' ? ':' : '?';
    optarg = argv[optind++];
  }
  return found ? optopt : '?';
}
