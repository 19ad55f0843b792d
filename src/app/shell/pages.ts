import { type ComponentType, lazy } from 'react';

interface Page {
  /** Stored in the browser, so it never changes. */
  readonly id: string;
  readonly label: string;
  /** Loaded when the page is first opened. The workbench has none: it stays mounted, to keep its editor. */
  readonly Content?: ComponentType;
}

export const pages: readonly Page[] = [
  { id: 'workbench', label: 'Workbench' },
  {
    id: 'atoms',
    label: 'Atoms',
    Content: lazy(async () => ({ default: (await import('../atoms/AtomsPage.tsx')).AtomsPage })),
  },
  {
    id: 'banks',
    label: 'Banks',
    Content: lazy(async () => ({ default: (await import('../sandbox/BanksPage.tsx')).BanksPage })),
  },
  {
    id: 'gemm',
    label: 'GEMM',
    Content: lazy(async () => ({ default: (await import('../gemm/GemmPage.tsx')).GemmPage })),
  },
  {
    id: 'numbers',
    label: 'Numbers',
    Content: lazy(async () => ({ default: (await import('../numbers/NumbersPage.tsx')).NumbersPage })),
  },
  {
    id: 'learn',
    label: 'Learn',
    Content: lazy(async () => ({ default: (await import('../learn/LearnPage.tsx')).LearnPage })),
  },
];

export function pageOf(id: string | undefined): Page {
  return pages.find((page) => page.id === id) ?? pages[0];
}
