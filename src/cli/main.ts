#!/usr/bin/env node
import { runCommand } from './commands.ts';

// A reader such as `head` may close the pipe early, which is no error.
process.stdout.on('error', () => process.exit(process.exitCode));
process.exitCode = await runCommand(process.argv.slice(2));
