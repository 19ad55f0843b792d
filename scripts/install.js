// Installs what is missing: the packages, and with --browser a Chromium for the browser tests.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findBrowser } from './browser.js';

function succeeds(command, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { stdio: 'inherit', env, shell: process.platform === 'win32' }).status === 0;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

// npm lists what it has installed in node_modules/.package-lock.json. Optional packages are for other platforms.
function installPackages() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isMissing = ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version;
  if (!Object.entries(packagesIn('package-lock.json')).some(isMissing)) return;
  if (!succeeds('npm', 'ci', '--include=dev')) fail('Could not install the packages: see the output of npm above.');
}

async function installBrowser() {
  const { chromium } = await import('@playwright/test');
  if (findBrowser() || existsSync(chromium.executablePath())) return;
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    succeeds('apt-get', 'update');
    if (succeeds('apt-get', 'install', '-y', 'chromium') && findBrowser()) return;
  }
  if (!succeeds('npx', 'playwright', 'install', 'chromium')) {
    fail('Could not install a browser. Install Chromium or Chrome, or set CHROMIUM_PATH to one.');
  }
}

installPackages();
if (process.argv.includes('--browser')) await installBrowser();
