import type { ReactElement } from 'react';
import { sharedLimit, sharedUseText, warpsText } from '../../analysis/configuration/collective.ts';
import type { Collective, Report } from '../../machine/report.ts';
import { placeLabel } from '../state/files.ts';
import { show } from '../state/showing.ts';

interface BarProps {
  readonly shared: NonNullable<Collective['shared']>;
  readonly arch: string;
}

function SharedBar({ shared, arch }: BarProps): ReactElement {
  const { bytes, parts } = shared;
  const limit = sharedLimit(arch) ?? bytes;
  const share = (n: number): string => `${(100 * n) / Math.max(bytes, limit)}%`;
  const rest = bytes - parts.reduce((sum, part) => sum + part.bytes, 0);
  return (
    <div className="shared-use" data-over={bytes > limit}>
      <div
        className="shared-bar"
        role="meter"
        aria-label="Shared memory"
        aria-valuenow={bytes}
        aria-valuemax={Math.max(bytes, limit)}
      >
        {[...parts, { name: '', bytes: rest }].map(({ name, bytes: own }) => (
          <span
            key={name}
            style={{ width: share(own) }}
            title={`${name || 'Barriers and padding'}: ${own.toLocaleString('en')} bytes`}
          >
            {name.split('.').at(-1)}
          </span>
        ))}
        <i style={{ left: share(limit) }} />
      </div>
      <p>{sharedUseText(shared, arch)}</p>
    </div>
  );
}

interface CardProps {
  readonly report: Report;
  readonly collective: Collective;
  readonly currentId: number | undefined;
}

/** What CUTLASS has picked for a collective or a kernel. */
export function CollectiveCard({ report, collective, currentId }: CardProps): ReactElement {
  const { name, parts, roles, shared } = collective;
  return (
    <div className="collective" role="group" aria-label={name}>
      <h3>
        {name}, line {placeLabel(collective)}
      </h3>
      {shared && <SharedBar shared={shared} arch={report.arch} />}
      <ul>
        {parts.map(({ label, binding: id }, i) => {
          const binding = report.bindings[id];
          return (
            <li key={id} className={binding.drawable ? 'drawable' : undefined} data-kind={binding.kind}>
              <button
                type="button"
                className="value"
                data-name={binding.name}
                aria-current={id === currentId}
                tabIndex={i === 0 ? 0 : -1}
                title={`${binding.name}: ${binding.text}`}
                onClick={() => show(binding)}
              >
                <span className="value-name">{label}</span> <code className="value-text">{binding.text}</code>
              </button>
            </li>
          );
        })}
        {roles.map((role) => (
          <li key={role.first} className="warp-role">
            <span>{warpsText(role)}</span> <span>{role.role}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
