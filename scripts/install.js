// Installs what is missing: the packages, with --browser a Chromium, with --firefox Debian's Firefox,
// and with --compiler g++ and the CUTLASS headers.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findBrowser, findFirefox } from './browser.js';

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

// No package needs its install script, and ours would build everything once more than is needed.
// npm lists what it has installed in node_modules/.package-lock.json. Optional packages are for other platforms.
function installPackages() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isMissing = ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version;
  if (!Object.entries(packagesIn('package-lock.json')).some(isMissing)) return;
  if (!succeeds('npm', 'ci', '--include=dev', '--ignore-scripts'))
    fail('Could not install the packages: see the output of npm above.');
}

function installFromDebian(name) {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return false;
  succeeds('apt-get', 'update');
  return succeeds('apt-get', 'install', '-y', name);
}

async function installBrowser() {
  const { chromium } = await import('@playwright/test');
  if (findBrowser() || existsSync(chromium.executablePath())) return;
  if (installFromDebian('chromium') && findBrowser()) return;
  if (!succeeds('npx', 'playwright', 'install', 'chromium')) {
    fail('Could not install a browser. Install Chromium or Chrome, or set CHROMIUM_PATH to one.');
  }
}

// With no way to get them, the tests that compile real CuTe say that they are skipped. An install that fails is an error.
async function installCompiler() {
  const { tsImport } = await import('tsx/esm/api');
  const { findInstaller, installHeaders } = await tsImport('../src/companion/machine/headers.ts', import.meta.url);
  const { findCompiler } = await tsImport('../src/companion/machine/programs.ts', import.meta.url);
  if (!findCompiler()) installFromDebian('g++');
  const failure = installHeaders('.cache/cutlass');
  if (failure && findInstaller()) fail(failure);
  if (failure) console.error(`The tests that compile real CuTe will be skipped: ${failure}.`);
}

installPackages();
if (process.argv.includes('--browser')) await installBrowser();
// Without it, its test says that it is skipped.
if (process.argv.includes('--firefox') && !findFirefox()) installFromDebian('firefox-esr');
if (process.argv.includes('--compiler')) await installCompiler();
