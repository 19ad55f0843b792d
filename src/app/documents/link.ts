import * as v from 'valibot';
import { setupSchema } from '../sandbox/setup.ts';
import { maxBytes, maxBytesText, workspaceSchema } from '../state/workspace.ts';

const version = 1;

const linkedSchema = v.object({
  ...workspaceSchema.entries,
  /** Opens the Banks page. The text is then that page's source, for a reader that has no such page. */
  banks: v.optional(setupSchema),
  /** Opens any later page. */
  page: v.optional(v.object({ id: v.string(), state: v.optional(v.record(v.string(), v.unknown())) })),
});
export type Linked = v.InferOutput<typeof linkedSchema>;

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (character) => character.charCodeAt(0));
}

/** Undefined as soon as the text passes the limit, so that a small link cannot fill the memory. */
async function unpack(state: string): Promise<string | undefined> {
  const reader = new Blob([fromBase64Url(state)]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > maxBytes) return reader.cancel().then(() => undefined);
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}

/** Built from the page's address alone: its query and its fragment, which may hold a token, are left out. */
export async function shareLink(address: string, linked: Linked): Promise<string> {
  const json = new Blob([JSON.stringify(linked)]);
  if (json.size > maxBytes) throw new Error(`The text is too long for a link: the limit is ${maxBytesText}.`);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const { origin, pathname } = new URL(address);
  return `${origin}${pathname}#v=${version}&state=${toBase64Url(new Uint8Array(packed))}`;
}

function fields(fragment: string): URLSearchParams {
  return new URLSearchParams(fragment.replace(/^#/, ''));
}

/** Whether a pasted text is the address of a share link, and nothing else. */
export function isShareLink(text: string): boolean {
  return /^(https?:\/\/[^\s#]+)?#(\S*&)?v=\d+&state=\S*$/.test(text.trim());
}

/** Undefined if the fragment is no share link. Throws a message for the user if it is a bad one. */
export async function readLink(fragment: string): Promise<Linked | undefined> {
  const [linkVersion, state] = [fields(fragment).get('v'), fields(fragment).get('state')];
  if (linkVersion === null && state === null) return undefined;
  if (Number(linkVersion) > version) {
    throw new Error(
      `This link has format ${Number(linkVersion)}, from a newer cutescope; this one reads format ${version}. Update cutescope to open it.`,
    );
  }
  const damaged = new Error('This link is cut off or damaged. Ask for it again, and copy all of it.');
  if (linkVersion !== String(version) || !state) throw damaged;
  let data: unknown;
  try {
    const json = await unpack(state);
    data = json === undefined ? undefined : JSON.parse(json);
  } catch {
    throw damaged;
  }
  if (data === undefined) throw new Error(`This link unpacks to more than ${maxBytesText}, which is the limit.`);
  const parsed = v.safeParse(linkedSchema, data);
  if (parsed.success) return parsed.output;
  throw new Error(`This link is damaged: its “${v.getDotPath(parsed.issues[0]) ?? 'state'}” is missing or not valid.`);
}

/** Whatever else the fragment carries. */
export function withoutLink(fragment: string): string {
  const rest = fields(fragment);
  rest.delete('v');
  rest.delete('state');
  return rest.size > 0 ? `#${rest}` : '';
}
