import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import type { Workspace } from '../state/workspace.ts';
import { type Stored, type Version, type ViewState, isSameContent, viewOf, withView } from './version.ts';

// The browser's database: see "Storage" in docs/formats.md.

interface Schema extends DBSchema {
  versions: { key: string; value: Version; indexes: { document: string } };
  contents: { key: string; value: Workspace };
  views: { key: string; value: ViewState };
  settings: { key: [group: string, field: string]; value: { group: string; field: string; value: unknown } };
}

const stores = ['versions', 'contents', 'views', 'settings'] as const;
type Writing = IDBPTransaction<Schema, typeof stores, 'readwrite'>;

/** Fields by group. A group is a page's id, `preferences`, or `app`. */
export type Settings = Readonly<Record<string, object>>;

export interface Changes {
  readonly versions?: readonly Stored[];
  /** By the version's id. */
  readonly views?: Readonly<Record<string, ViewState>>;
  readonly settings?: Settings;
  readonly removed?: readonly Version[];
}

function requestsFor(
  writing: Writing,
  { versions = [], views = {}, settings = {}, removed = [] }: Changes,
): Promise<unknown>[] {
  return [
    ...versions.flatMap(({ version, workspace }) => [
      writing.objectStore('versions').put(version),
      writing.objectStore('contents').put(workspace, version.id),
      writing.objectStore('views').put(viewOf(workspace), version.id),
    ]),
    ...Object.entries(views).map(([id, view]) => writing.objectStore('views').put(view, id)),
    ...Object.entries(settings).flatMap(([group, fields]) =>
      Object.entries(fields).map(([field, value]) => writing.objectStore('settings').put({ group, field, value })),
    ),
    ...removed.flatMap(({ id }) =>
      (['versions', 'contents', 'views'] as const).map((store) => writing.objectStore(store).delete(id)),
    ),
  ];
}

export class Database {
  private constructor(private readonly db: IDBPDatabase<Schema>) {}

  static async open(name = 'cutescope'): Promise<Database> {
    const db = await openDB<Schema>(name, 1, {
      upgrade(fresh) {
        fresh.createObjectStore('versions', { keyPath: 'id' }).createIndex('document', 'document');
        fresh.createObjectStore('contents');
        fresh.createObjectStore('views');
        fresh.createObjectStore('settings', { keyPath: ['group', 'field'] });
      },
    });
    return new Database(db);
  }

  /** It reads nothing and commits at once, so the browser completes it even if the page is closing. */
  async write(changes: Changes): Promise<void> {
    const writing = this.db.transaction(stores, 'readwrite');
    const requests = requestsFor(writing, changes);
    writing.commit();
    await Promise.all([...requests, writing.done]);
  }

  /** Adds those of which the database has no exact copy. Gives each one's stored version. */
  async addNew(added: readonly Stored[]): Promise<Version[]> {
    const writing = this.db.transaction(stores, 'readwrite');
    const add = async (): Promise<Version[]> => {
      const known = await writing.objectStore('versions').getAll();
      const versions: Version[] = [];
      for (const { version, workspace } of added) {
        const alike = known.filter(({ name, isSaved }) => name === version.name && (isSaved || !version.isSaved));
        const contents = await Promise.all(alike.map(({ id }) => writing.objectStore('contents').get(id)));
        const copy = alike.find((_, i) => contents[i] && isSameContent(contents[i], workspace));
        versions.push(copy ?? version);
        if (copy) continue;
        known.push(version);
        await Promise.all(requestsFor(writing, { versions: [{ version, workspace }] }));
      }
      return versions;
    };
    return (await Promise.all([add(), writing.done]))[0];
  }

  versions(document?: string): Promise<Version[]> {
    return this.db.getAllFromIndex('versions', 'document', document);
  }

  async read(id: string): Promise<Stored | undefined> {
    const reading = this.db.transaction(stores);
    const [version, content, view] = await Promise.all([
      reading.objectStore('versions').get(id),
      reading.objectStore('contents').get(id),
      reading.objectStore('views').get(id),
    ]);
    return version && content && { version, workspace: withView(content, view) };
  }

  async settings(): Promise<Record<string, Record<string, unknown>>> {
    const groups = new Map<string, [string, unknown][]>();
    for (const { group, field, value } of await this.db.getAll('settings'))
      groups.set(group, [...(groups.get(group) ?? []), [field, value]]);
    return Object.fromEntries([...groups].map(([group, fields]) => [group, Object.fromEntries(fields)]));
  }
}
