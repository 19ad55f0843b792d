import type { Cursor } from './cursor.ts';
import { declarationWords, typeWords } from './keywords.ts';
import { variable, type Meaning } from './scope.ts';
import { words, type Token } from './token.ts';

export interface DeclaredName {
  readonly token: Token;
  readonly meaning: Meaning;
}

const typeIntroducers = words('using struct class union enum');
const typeTails = words('> * & &&');
const nameEnds = words('= ( { [ ; , :');
const groupedSpecifiers = words('decltype alignas __align__ __launch_bounds__ __cluster_dims__');

function endsType(token: Token): boolean {
  const { kind, text } = token;
  return kind === 'identifier' || typeTails.has(text) || typeWords.has(text) || declarationWords.has(text);
}

/** The names that the tokens from `from` up to `to` seem to declare, judged without parsing them. */
export function declaredNames(p: Cursor, from: number, to: number): DeclaredName[] {
  const { tokens, partner } = p;
  const names: DeclaredName[] = [];
  const template = tokens[from].text === 'template';
  let kind: Meaning['kind'] = 'variable';
  let angles = 0;
  let afterType = false;
  for (let at = from; at < to; at = Math.max(at, partner[at]) + 1) {
    const token = tokens[at];
    const { text } = token;
    const next = at + 1 < to ? tokens[at + 1].text : ';';
    const previous = at > from ? tokens[at - 1].text : '';
    const wasAfterType: boolean = afterType;
    afterType = endsType(token) || (text === '(' && groupedSpecifiers.has(previous));
    if (text === '<') angles++;
    if (text === '>' && angles > 0) angles--;
    if (text === 'typedef') kind = 'type';
    if (names.length > 0) {
      const listed = previous === ',' && token.kind === 'identifier' && (angles === 0 || next === '=');
      if (listed && nameEnds.has(next) && next !== '(' && next !== '{') names.push({ token, meaning: { kind } });
      if ((text === '(' || text === '{') && partner[at] < 0) break;
    } else if (angles > 0) {
      continue;
    } else if (token.kind === 'identifier' && typeIntroducers.has(previous) && next !== '::') {
      return [{ token, meaning: { kind: 'type', template } }];
    } else if (token.kind === 'identifier' && wasAfterType && previous !== 'typename' && nameEnds.has(next)) {
      if (next === '(') return [{ token, meaning: { kind: 'function', template: true } }];
      names.push({ token, meaning: { kind, template } });
    } else if (text === '[' && (previous === 'auto' || previous === 'const' || previous[0] === '&')) {
      const end = tokens.slice(at, to).findIndex((token) => token.text === ']' || token.text === '=');
      const inside = tokens.slice(at, end < 0 ? to : at + end);
      return inside.filter((token) => token.kind === 'identifier').map((token) => ({ token, meaning: variable }));
    } else if (!afterType && token.kind === 'punctuator' && text !== '::') {
      break;
    }
  }
  return names;
}

/** At the `{` of a class: what its members are called. */
export function laterMembers(p: Cursor): ReadonlyMap<string, Meaning> {
  const members = new Map<string, Meaning>();
  const closing = p.is('{') ? p.partner[p.at] : -1;
  for (let at = p.at + 1, from = at; at < closing; at++) {
    at = Math.max(at, p.partner[at]);
    const { text } = p.tokens[at];
    if (text !== ';' && text !== '}' && text !== ':') continue;
    for (const { token, meaning } of declaredNames(p, from, at + 1)) members.set(token.text, meaning);
    from = at + 1;
  }
  return members;
}
