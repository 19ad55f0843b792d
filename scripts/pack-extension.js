// Packs the VS Code extension, with the built command and app inside it, as dist/cutescope.vsix.
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join, relative, sep } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { build } from 'vite';

const STAGE = 'dist/extension';
const PACKED = 'dist/cutescope.vsix';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { version, license } = readJson('package.json');
const manifest = { ...readJson('src/vscode/manifest.json'), version, license };

rmSync(STAGE, { recursive: true, force: true });
const common = { configFile: false, publicDir: false, logLevel: 'warn' };
await build({
  ...common,
  ssr: { noExternal: true, external: ['vscode'] },
  build: {
    ssr: 'src/vscode/extension.ts',
    target: 'node20',
    outDir: STAGE,
    rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: 'extension.cjs' } },
  },
});
await build({
  ...common,
  build: {
    outDir: join(STAGE, 'page'),
    lib: {
      entry: 'src/vscode/page.ts',
      name: 'page',
      formats: ['iife'],
      fileName: () => 'page.js',
      cssFileName: 'page',
    },
  },
});
for (const part of ['dist/node', 'dist/app']) cpSync(part, join(STAGE, part), { recursive: true });
cpSync('LICENSE', join(STAGE, 'LICENSE.txt'));
cpSync('src/vscode/README.md', join(STAGE, 'README.md'));
writeFileSync(join(STAGE, 'dist/package.json'), '{ "type": "module" }\n');
writeFileSync(join(STAGE, 'package.json'), JSON.stringify(manifest, undefined, 2));

// A .vsix is a zip with two XML files beside the extension. The usual packer, vsce, needs Node 22.
const files = readdirSync(STAGE, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name));
const types = [...new Set(['.vsixmanifest', ...files.map(extname)])]
  .filter(Boolean)
  .map((extension) => `<Default Extension="${extension}" ContentType="application/octet-stream"/>`);
const asset = (type, name) =>
  `<Asset Type="Microsoft.VisualStudio.${type}" Path="extension/${name}" Addressable="true"/>`;
const xml = (text) => strToU8(`<?xml version="1.0" encoding="utf-8"?>\n${text}\n`);
const entries = {
  '[Content_Types].xml': xml(
    `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join('')}</Types>`,
  ),
  'extension.vsixmanifest':
    xml(`<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description xml:space="preserve">${manifest.description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>${asset('Code.Manifest', 'package.json')}${asset('Services.Content.Details', 'README.md')}</Assets>
</PackageManifest>`),
  ...Object.fromEntries(
    files.map((file) => [`extension/${relative(STAGE, file).replaceAll(sep, '/')}`, readFileSync(file)]),
  ),
};
writeFileSync(PACKED, zipSync(entries));
console.log(PACKED);
