import type { ReactElement } from 'react';

export function Headings({ columns }: { readonly columns: readonly string[] }): ReactElement {
  const cells = columns.map((heading) => (
    <th key={heading} scope="col">
      {heading}
    </th>
  ));
  return (
    <thead>
      <tr>{cells}</tr>
    </thead>
  );
}
