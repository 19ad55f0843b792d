import open from 'open';
import * as v from 'valibot';
import { type Connection, ErrorCodes, ResponseError } from 'vscode-languageserver';
import type { ServedApp } from '../companion/serve.ts';
import { ProjectError } from '../project/error.ts';
import { projectRootOf } from '../project/folders.ts';
import { readText } from '../project/text.ts';
import { fileOf } from './buffers.ts';
import type { Workspace } from './workspace.ts';

const placeSchema = v.object({ uri: v.string(), line: v.pipe(v.number(), v.integer()), name: v.optional(v.string()) });

/** Gives the function that opens a `Place` in the app. A project's companion starts on the first click, and ends with the server. */
export function appOpener(
  connection: Connection,
  { buffers, checks }: Workspace,
  canShow: () => boolean,
): (place: unknown) => Promise<void> {
  const served = new Map<string, Promise<ServedApp>>();
  async function addressOf({ uri, line, name }: v.InferOutput<typeof placeSchema>): Promise<string> {
    const [file, id] = [fileOf(uri), buffers.idAt(uri)];
    if (!uri.startsWith('file:')) throw new ProjectError('the app reads from disk, so save this text first');
    if (readText(file) !== buffers.read(id))
      connection.window.showInformationMessage('The app shows the file as it is saved, and redraws when you save it.');
    const root = projectRootOf(file);
    const path = root ?? checks.get(id)?.snapshot.root ?? file;
    const app =
      served.get(path) ??
      import('../companion/serve.ts').then(({ serveApp }) => serveApp({ path: root ? file : path, port: 0 }));
    served.set(path, app);
    app.catch(() => served.delete(path));
    return (await app).urlFor({ file, line, name });
  }
  return async (given) => {
    const place = v.safeParse(placeSchema, given);
    if (!place.success) throw new ResponseError(ErrorCodes.InvalidParams, 'it takes { uri, line, name }');
    try {
      const uri = await addressOf(place.output);
      // The editor knows how to reach this machine from the one that has the browser.
      await (canShow() ? connection.window.showDocument({ uri, external: true }) : open(uri));
    } catch (error) {
      if (!(error instanceof ProjectError)) throw error;
      connection.window.showErrorMessage(`cutescope: ${error.message}`);
    }
  };
}
