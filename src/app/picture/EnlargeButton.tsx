import type { ReactElement } from 'react';
import { IconButton } from '../controls/Icon.tsx';
import { useStore } from '../state/store.ts';

export function EnlargeButton(): ReactElement {
  const enlarged = useStore((state) => state.enlarged);
  return (
    <IconButton
      icon={enlarged ? 'shrink' : 'expand'}
      label={enlarged ? 'Show the editor again' : 'Enlarge the picture'}
      onClick={() => useStore.setState({ enlarged: !enlarged })}
    />
  );
}
