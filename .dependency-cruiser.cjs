// A folder may import only the folders before it. docs/architecture.md says what each one does.
const layers = [
  'numerics',
  'algebra',
  'tensor',
  'atoms',
  'wasm-bridge',
  'machine',
  'cute',
  'languages',
  'entries',
  'analysis',
  'service',
  'gemm',
  'protocol',
  'project',
  'views',
  'workers',
  'app',
  'companion',
  'api',
  'lsp',
  'vscode',
  'cli',
];

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, i) => ({
      name: `${layer}-imports-only-lower-layers`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(i + 1).join('|')})/` },
    })),
    {
      name: 'only-cli-and-companion-use-node',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/(project|cli|companion|lsp|vscode|wasm-bridge)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'node-side-needs-no-browser',
      severity: 'error',
      from: { path: '^src/(cli|companion|api|lsp|vscode)/' },
      to: { path: '^src/(app|workers)/' },
    },
    {
      name: 'only-the-app-uses-react-and-the-store',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/app/' },
      to: { path: 'node_modules/(react|react-dom|zustand|monaco-editor)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
