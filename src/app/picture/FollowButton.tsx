import type { ReactElement } from 'react';
import type { Spot } from '../../views/element.ts';
import { followable } from '../state/following.ts';
import { isOnWorkbench, useStore } from '../state/store.ts';

export function FollowButton({ spot }: { readonly spot?: Spot }): ReactElement | null {
  const isOffered = useStore(isOnWorkbench);
  const followed = followable(spot);
  if (!followed || !isOffered) return null;
  return (
    <button
      type="button"
      title={`List the way of ${followed.name} through the kernel`}
      onClick={() => useStore.setState({ followed, list: 'journey' })}
    >
      Follow
    </button>
  );
}
