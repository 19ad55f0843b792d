import { vi } from 'vitest';
import { runCommand } from '../../src/cli/commands.ts';

/** Runs a command in this process. */
export async function captured(...argv: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const status = await runCommand(argv);
  const [stdout, stderr] = spies.map((spy) => spy.mock.calls.map(([chunk]) => chunk).join(''));
  vi.restoreAllMocks();
  return { status, stdout, stderr };
}
