import type { MarkedToken, Token, Tokens } from 'marked';
import { Fragment, type ReactElement, type ReactNode } from 'react';

function tableOf({ header, rows }: Tokens.Table): ReactElement {
  return (
    <table>
      <thead>
        <tr>
          {header.map(({ tokens }, i) => (
            <th key={i}>
              <Prose tokens={tokens} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={i}>
            {row.map(({ tokens }, j) => (
              <td key={j}>
                <Prose tokens={tokens} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function nodeOf(token: MarkedToken): ReactNode {
  const inner = 'tokens' in token && token.tokens ? <Prose tokens={token.tokens} /> : 'text' in token && token.text;
  switch (token.type) {
    case 'heading':
      return <h3>{inner}</h3>;
    case 'paragraph':
      return <p>{inner}</p>;
    case 'strong':
      return <strong>{inner}</strong>;
    case 'em':
      return <em>{inner}</em>;
    case 'codespan':
      return <code>{inner}</code>;
    case 'code':
      return <pre tabIndex={0}>{inner}</pre>;
    case 'blockquote':
      return <blockquote>{inner}</blockquote>;
    case 'br':
      return <br />;
    case 'table':
      return tableOf(token);
    case 'link':
      return /^https?:/.test(token.href) ? (
        <a href={token.href} target="_blank" rel="noreferrer">
          {inner}
        </a>
      ) : (
        inner
      );
    case 'list': {
      const items = token.items.map(({ tokens }, i) => (
        <li key={i}>
          <Prose tokens={tokens} />
        </li>
      ));
      return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
    }
    default:
      return inner;
  }
}

/** Markdown as elements. A lesson may come from a stranger's link, so its HTML stays text, and its images are not fetched. */
export function Prose({ tokens }: { readonly tokens: readonly Token[] }): ReactElement {
  return (
    <>
      {tokens.map((token, i) => (
        <Fragment key={i}>{nodeOf(token as MarkedToken)}</Fragment>
      ))}
    </>
  );
}
