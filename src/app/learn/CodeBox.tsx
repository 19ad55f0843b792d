import type { ReactElement } from 'react';

interface CodeBoxProps {
  readonly label: string;
  readonly text: string;
  readonly onChange: (text: string) => void;
}

/** A plain text area: it loads at once, and works on a phone. */
export function CodeBox({ label, text, onChange }: CodeBoxProps): ReactElement {
  return (
    <textarea
      className="code-box"
      aria-label={label}
      rows={Math.min(60, text.split('\n').length)}
      wrap="off"
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      value={text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
