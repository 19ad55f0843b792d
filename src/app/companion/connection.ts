import { create } from 'zustand';
import type { FileReplies, FileRequests, FileRoute } from '../../protocol/files.ts';
import type { Status } from '../../protocol/replies.ts';

// The link to the companion that serves this page, if one does. A page with no token sends it nothing.

export interface Connection {
  /** `refused`: it answers, and has another token, as it does after a restart. */
  readonly state: 'absent' | 'away' | 'refused' | 'connected';
  readonly status?: Status;
}

const STORAGE_KEY = 'cutescope.token';
const PAUSES = { connected: 10_000, away: 2000, refused: 2000, absent: 2000 };

export const useConnection = create<Connection>()(() => ({ state: 'absent' }));

let token: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function storedToken(): string | undefined {
  try {
    return localStorage.getItem(STORAGE_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

function tokenIn(address: string): string | undefined {
  return /(?:^|[#&]token=)(\w+)(?:&|$)/.exec(address.trim())?.[1];
}

/** The other tabs take it from the storage. Once it is there it leaves the address, which people copy and show. */
function keep(accepted: string): void {
  try {
    localStorage.setItem(STORAGE_KEY, accepted);
  } catch {
    return;
  }
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has('token')) return;
  fields.delete('token');
  history.replaceState(history.state, '', location.pathname + location.search + (fields.size > 0 ? `#${fields}` : ''));
}

export function request(route: string, init: RequestInit = {}, bearer = token): Promise<Response> {
  const headers = { Authorization: `Bearer ${bearer}`, 'Content-Type': 'application/json' };
  return fetch(`/api/v1/${route}`, { ...init, headers });
}

/** The status may take seconds to come, and files are read without waiting for it. */
export function currentToken(): string | undefined {
  return tokenIn(location.hash) ?? token ?? storedToken();
}

/** Throws the end of a sentence if it fails. */
export async function askFiles<Route extends FileRoute>(
  route: Route,
  body: FileRequests[Route],
): Promise<FileReplies[Route]> {
  const bearer = currentToken();
  if (bearer === undefined) throw new Error('there is no companion');
  const init = { method: 'POST', body: JSON.stringify(body), signal: AbortSignal.timeout(45_000) };
  const response = await request(`files/${route}`, init, bearer).catch(() => undefined);
  if (response?.status === 401) throw new Error('the companion has a new token. Open the address that it printed');
  const reply = await response?.json().catch(() => undefined);
  if (!response?.ok || !reply) throw new Error(reply?.error ?? 'the companion does not answer');
  return reply;
}

async function ask(candidate: string): Promise<Connection> {
  try {
    const response = await request('status', { signal: AbortSignal.timeout(45_000) }, candidate);
    if (response.status === 401) return { state: 'refused' };
    const status = (await response.json()) as Status;
    return status.name === 'cutescope' ? { state: 'connected', status } : { state: 'away' };
  } catch {
    return { state: 'away' };
  }
}

/** Tries each token that there is, and goes on doing so. `pasted` is an address that the companion printed. */
export async function connect(pasted = ''): Promise<void> {
  const candidates = new Set(
    [tokenIn(pasted), tokenIn(location.hash), storedToken(), token].flatMap((each) => each ?? []),
  );
  let found: Connection = { state: 'absent', status: undefined };
  for (const candidate of candidates) {
    found = { status: undefined, ...(await ask(candidate)) };
    if (found.state !== 'connected') continue;
    keep((token = candidate));
    break;
  }
  if (JSON.stringify(found) !== JSON.stringify({ status: undefined, ...useConnection.getState() }))
    useConnection.setState(found);
  clearTimeout(timer);
  if (candidates.size > 0) timer = setTimeout(() => void connect(), PAUSES[found.state]);
}

export function watchCompanion(): void {
  addEventListener('hashchange', () => void connect());
  addEventListener('storage', ({ key }) => key === STORAGE_KEY && void connect());
  void connect();
}
