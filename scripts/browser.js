import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const APPLICATIONS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

function pathsOf(commands) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return commands.flatMap((command) => folders.map((folder) => join(folder, command)));
}

export function findFirefox() {
  return pathsOf(['firefox-esr', 'firefox']).find((path) => existsSync(path));
}

/** The path of an installed Chromium: `$CHROMIUM_PATH`, or one on the PATH. Undefined leaves Playwright to use its own. */
export function findBrowser() {
  const onPath = pathsOf(COMMANDS);
  return [process.env.CHROMIUM_PATH, ...onPath, ...APPLICATIONS].find((path) => path && existsSync(path));
}

/** These keep Chromium from calling home. */
export const BROWSER_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];
