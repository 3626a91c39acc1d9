import type { ReactNode } from 'react';
import { isVisibleTo, viewLinkOf } from '../../shared/host/ui-meta';
import type { Listed, ListName } from '../../shared/servers';
import { Badge } from '../controls/basics';

export function ItemBadges({ list, item: { key, raw, problems } }: { list: ListName; item: Listed }): ReactNode {
  const [model, app] = [isVisibleTo(raw, 'model'), isVisibleTo(raw, 'app')];
  const hasView = list === 'tools' ? viewLinkOf(raw) !== undefined : key.startsWith('ui://');
  return (
    <>
      {problems.length > 0 && (
        <Badge tone="error" title={problems.join('\n')}>
          malformed
        </Badge>
      )}
      {list === 'tools' && !(model && app) && (
        <Badge title="Who may call it, by _meta.ui.visibility">
          {model ? 'model only' : app ? 'app only' : 'hidden'}
        </Badge>
      )}
      {hasView && <Badge tone="view">View</Badge>}
    </>
  );
}
