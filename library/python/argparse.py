# It reads the arguments that the run is given, so that with none the defaults hold.
from types import SimpleNamespace as Namespace


class ArgumentTypeError(Exception):
    pass


class BooleanOptionalAction:
    pass


class RawTextHelpFormatter:
    pass


ArgumentDefaultsHelpFormatter = RawDescriptionHelpFormatter = RawTextHelpFormatter
SUPPRESS = '==SUPPRESS=='


def _left_out(option, value):
    """Another run may give the option."""
    if _is_unknown(value):
        return value
    if option.action in ('store_true', 'store_false', BooleanOptionalAction):
        choices = (True, False)
    elif option.action == 'store_const':
        choices = (option.const,)
    else:
        choices = tuple(option.choices or ()) if option.nargs is None else ()
    others = tuple([choice for choice in choices if choice != value])
    return _setting('arguments', option.names[-1], value, others, len(choices) > 0)


class ArgumentParser:
    def __init__(self, *args, parents=(), **settings):
        self._options = [option for parent in parents for option in parent._options]
        self._defaults = {}

    def add_argument(
        self, *names, action='store', dest=None, type=str, nargs=None, choices=None, const=None, required=False, **rest
    ):
        longest = ([name for name in names if name[:2] == '--'] or names)[0]
        default = rest.get('default', {'store_true': False, 'store_false': True}.get(action))
        dest = dest or longest.lstrip('-').replace('-', '_')
        self._options.append(
            Namespace(
                names=names,
                action=action,
                dest=dest,
                type=type,
                nargs=nargs,
                choices=choices,
                const=const,
                required=required,
                default=default,
            )
        )

    def add_argument_group(self, *args, **settings):
        return self

    add_mutually_exclusive_group = add_argument_group

    def set_defaults(self, **defaults):
        self._defaults.update(defaults)

    def print_help(self):
        pass

    def error(self, message):
        exit(f'{message}. Give the program its arguments after --, or under Inputs')

    def _read(self, option, word):
        try:
            value = option.type(word)
        except (ValueError, TypeError, ArgumentTypeError) as error:
            self.error(f'argument {option.names[0]}: {error}')
        if option.choices is not None and value not in option.choices:
            self.error(f'argument {option.names[0]}: {word} is not one of {list(option.choices)}')
        return value

    def _take(self, option, words, old, is_attached=False):
        fixed = {'store_true': True, 'store_false': False, 'store_const': option.const}
        if option.action in fixed:
            return fixed[option.action]
        if option.action == 'count':
            return (old or 0) + 1
        most, values = (
            option.nargs if isinstance(option.nargs, int) else len(words) if option.nargs in ('*', '+') else 1,
            [],
        )
        if is_attached:
            values.append(self._read(option, words.pop(0)))
        while words and len(values) < most and not _matches(r'--?[A-Za-z].*', words[0]):
            values.append(self._read(option, words.pop(0)))
        if not values and option.nargs not in ('*', '?'):
            self.error(f'argument {option.names[0]} needs a value')
        value = values if option.nargs not in (None, '?') else values[0] if values else option.const
        return [*(old or []), value] if option.action == 'append' else value

    def parse_known_args(self, args=None):
        words = list(_program_arguments()[1:] if args is None else args)
        flags = {name: option for option in self._options for name in option.names if name[0] == '-'}
        negated = {
            '--no-' + name[2:]: option for name, option in flags.items() if option.action is BooleanOptionalAction
        }
        positional = [option for option in self._options if option.names[0][0] != '-']
        values, spare = {}, []
        while words:
            name, equals, attached = words[0].partition('=')
            option = flags.get(name) or negated.get(name)
            if option is not None:
                words[:1] = [attached] if equals else []
                values[option.dest] = (
                    name in flags
                    if option.action is BooleanOptionalAction
                    else self._take(option, words, values.get(option.dest, option.default), equals != '')
                )
            elif positional and name[:2] != '--':
                option = positional.pop(0)
                values[option.dest] = self._take(option, words, None)
            else:
                spare.append(words.pop(0))
        for option in self._options:
            if option.dest in values:
                continue
            default = self._defaults.get(option.dest, option.default)
            is_required = option.required or (option in positional and option.nargs not in ('*', '?'))
            if is_required:
                default = _missing_argument(option.dest, repr(list(option.choices)[0]) if option.choices else None)
            elif default is None and option in positional and option.nargs == '*':
                default = []
            if not _is_unknown(default) and default == SUPPRESS:
                continue
            value = option.type(default) if not _is_unknown(default) and isinstance(default, str) else default
            values[option.dest] = value if is_required else _left_out(option, value)
        return Namespace(**self._defaults | values), spare

    def parse_args(self, args=None):
        values, spare = self.parse_known_args(args)
        if spare:
            self.error(f'unrecognized arguments: {" ".join(spare)}')
        return values
