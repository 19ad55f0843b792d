import { type ReactElement, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import type { Status } from '../../protocol/replies.ts';
import { Dialog } from '../controls/Dialog.tsx';
import { Icon } from '../controls/Icon.tsx';
import './companion.css';
import { connect, useConnection } from './connection.ts';

const EXPLANATIONS = {
  absent:
    'It compiles and runs real CUDA on your machine, and holds these pictures against the results. Everything else works without it.',
  away: 'It does not answer. This page keeps trying, and connects again when it is back.',
  refused: 'It has been started again, and so has a new token. Open the address that it printed, or paste it here.',
};

function Tools({ status }: { readonly status: Status }): ReactElement {
  return (
    <table className="companion-tools">
      <tbody>
        {status.tools.map(({ id, label, found, advice }) => (
          <tr key={id}>
            <td>
              <span role="img" aria-label={found ? 'Found' : 'Missing'}>
                <Icon name={found ? 'check' : 'warning'} />
              </span>
            </td>
            <th scope="row">{label}</th>
            <td className={found ? undefined : 'hint'}>{found ?? advice}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Instructions({ why }: { readonly why: string }): ReactElement {
  const [address, setAddress] = useState('');
  const [tried, setTried] = useState(false);
  return (
    <>
      <p>{why}</p>
      <p className="hint">Start it, and use the page that it opens:</p>
      <pre>cutescope</pre>
      <p className="hint">For a GPU on another machine, open the address that this prints:</p>
      <pre>ssh -t -L 7878:127.0.0.1:7878 HOST cutescope --port 7878 --no-open</pre>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void connect(address).then(() => setTried(true));
        }}
      >
        <input
          type="text"
          aria-label="The companion’s address"
          placeholder={`${location.origin}/#token=…`}
          required
          autoComplete="off"
          value={address}
          onChange={({ target }) => setAddress(target.value)}
        />
        <button type="submit">Connect</button>
      </form>
      {tried && (
        <p role="alert">
          No companion at {location.host} takes that token. A companion serves only its own page: open its address.
        </p>
      )}
    </>
  );
}

export function CompanionDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const { state, status } = useConnection();
  return createPortal(
    <Dialog title="Companion" className="companion-dialog" ref={dialog} onClose={onClose}>
      {state !== 'connected' && <Instructions why={EXPLANATIONS[state]} />}
      {status && <p>Connected to cutescope {status.version}. It runs code only when you click one of its buttons.</p>}
      {status && <Tools status={status} />}
    </Dialog>,
    document.body,
  );
}
