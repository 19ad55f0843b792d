import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ProjectError } from '../project/error.ts';
import type { Given } from '../project/source.ts';
import { Disk } from './disk/disk.ts';
import { type Companion, startServer } from './server.ts';

const DEFAULT_PORT = 7878;

export interface Serving {
  /** The file or folder that the app opens. */
  readonly path?: string;
  /** With none, a free one is taken if the usual one is in use. */
  readonly port?: number;
  readonly given?: Given;
}

export interface ServedApp extends Companion {
  /** The address that opens this file of the project, and shows the value of this name or line. */
  urlFor(place: { readonly file: string; readonly line?: number; readonly name?: string }): string;
}

/** Starts the companion with the built app. Throws a ProjectError if it cannot. */
export async function serveApp({ path, port, given }: Serving): Promise<ServedApp> {
  // This file is a chunk in dist/node/assets.
  const app = fileURLToPath(new URL('../../app/', import.meta.url));
  if (!existsSync(`${app}index.html`)) throw new ProjectError('the app is not built. Run: npm run build');
  const disk = new Disk(path, given);
  const companion = await startServer(app, port ?? DEFAULT_PORT, disk).catch((error: NodeJS.ErrnoException) => {
    if (port === undefined) return startServer(app, 0, disk);
    throw new ProjectError(
      `cannot listen on port ${port}: ${error.code === 'EADDRINUSE' ? 'it is in use' : error.message}`,
    );
  });
  const address = (fields: Readonly<Record<string, string | number | undefined>>): string =>
    Object.entries(fields).reduce(
      (url, [field, value]) => (value === undefined ? url : `${url}&${field}=${encodeURIComponent(value)}`),
      companion.url,
    );
  return {
    ...companion,
    url: address({ file: disk.main }),
    urlFor: ({ file, line, name }) => address({ file: disk.nameOf(file), line, name }),
  };
}
