#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { requireChunk } from './code-cache.ts';
import type * as commands from './commands.ts';

const path = fileURLToPath(new URL(/* @vite-ignore */ 'assets/commands.cjs', import.meta.url));
const { runCommand } = requireChunk(path) as typeof commands;

// A reader such as `head` may close the pipe early, which is no error.
process.stdout.on('error', () => process.exit(process.exitCode));
process.exitCode = await runCommand(process.argv.slice(2));
