import type { Variable } from './value.ts';

/** Up to this many are found by going through them. */
const FEW = 8;

/** Variables by their names, in the order in which they came. Most scopes and objects have so few that a `Map` costs more. */
export class Names {
  private readonly all: Variable[] = [];
  private places: Map<string, number> | undefined = undefined;
  /** Lets whoever caches look-ups know of a name that was not there before. */
  onNew: ((variable: Variable) => void) | undefined = undefined;

  get size(): number {
    return this.all.length;
  }

  get(name: string): Variable | undefined {
    const place = this.placeOf(name);
    return place < 0 ? undefined : this.all[place];
  }

  has(name: string): boolean {
    return this.placeOf(name) >= 0;
  }

  /** For a name that is not there yet. */
  add(variable: Variable): Variable {
    const { all } = this;
    this.places?.set(variable.name, all.length);
    all.push(variable);
    if (all.length > FEW) this.places ??= new Map(all.map(({ name }, i) => [name, i]));
    this.onNew?.(variable);
    return variable;
  }

  values(): readonly Variable[] {
    return this.all;
  }

  private placeOf(name: string): number {
    const { all, places } = this;
    if (places) return places.get(name) ?? -1;
    for (let i = 0; i < all.length; i++) if (all[i].name === name) return i;
    return -1;
  }
}
