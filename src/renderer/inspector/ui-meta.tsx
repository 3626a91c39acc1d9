import type { ReactNode } from 'react';
import { declaredEdit, DOMAIN_FIELDS, type DomainField, judgeEntry } from '../../shared/host/csp';
import type { ResourceUi } from '../../shared/host/ui-meta';
import { arrayAt, at, stringAt } from '../../shared/json';
import { Badge, Facts } from '../controls/basics';
import { JsonTree } from '../controls/json-tree';

const SOURCES: Record<ResourceUi['source'], string> = {
  read: 'From the read item, which replaces any on the list entry.',
  list: 'From the list entry, since the read item has none.',
  none: 'Neither the read item nor the list entry has one, so the defaults apply.',
};
const FIELD_MEANINGS: Record<DomainField, string> = {
  connectDomains: 'Connects to',
  resourceDomains: 'Loads from',
  frameDomains: 'Embeds',
  baseUriDomains: 'Base URIs',
};
const VERDICT_TONES = { portable: 'success', 'host-dependent': 'warning', invalid: 'error' } as const;

/** A resource's `_meta.ui`, explained and raw. */
export function UiMeta({ ui, source }: ResourceUi): ReactNode {
  const border = at(ui, 'prefersBorder');
  const lists = DOMAIN_FIELDS.map((field) => {
    const entries = arrayAt(ui, 'csp', field);
    return [FIELD_MEANINGS[field], entries.length > 0 ? <JudgedEntries entries={entries} /> : 'nothing'] as const;
  });
  return (
    <>
      <p className="quiet">{SOURCES[source]}</p>
      <Facts
        facts={{
          ...Object.fromEntries(lists),
          Permissions: declaredEdit(ui).permissions.join(', ') || 'none',
          Border: border === true ? 'border and background' : border === false ? 'none' : "the host's choice",
          Origin: stringAt(ui, 'domain') ?? "the host's default",
          'Display modes': arrayAt(ui, 'availableDisplayModes')
            .filter((mode) => typeof mode === 'string')
            .join(', '),
          'Starts in': stringAt(ui, 'preferredDisplayMode'),
        }}
      />
      {ui !== undefined && (
        <div className="output">
          <JsonTree value={ui} />
        </div>
      )}
    </>
  );
}

export function JudgedEntries({ entries }: { entries: unknown[] }): ReactNode {
  return entries.map((entry, index) => {
    const { verdict, reason } = judgeEntry(entry);
    return (
      <div key={index}>
        <code>{typeof entry === 'string' ? entry : JSON.stringify(entry)}</code>{' '}
        <Badge tone={VERDICT_TONES[verdict]} title={reason}>
          {verdict}
        </Badge>
        {verdict !== 'portable' && <p className="quiet">{reason}</p>}
      </div>
    );
  });
}
