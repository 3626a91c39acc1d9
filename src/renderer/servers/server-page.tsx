import type { ReactNode } from 'react';
import { formatTarget } from '../../shared/command-line';
import { maskUrl } from '../../shared/secrets';
import { LIST_NAMES, type ServerInfo } from '../../shared/servers';
import { Callout, Facts, Section } from '../controls/basics';
import { JsonTree } from '../controls/json-tree';
import { useApp } from '../state';

/** What is known about a server as a whole. */
export function ServerPage({ server: { id, target, status, launch } }: { server: ServerInfo }): ReactNode {
  const catalog = useApp(({ catalogs }) => catalogs[id]);
  const handshake = status.state === 'connected' ? status.handshake : undefined;
  return (
    <div className="scroll">
      <div className="stack padded">
        {handshake && <p className="quiet">Pick a tool on the left to run it.</p>}
        {LIST_NAMES.map(
          (list) =>
            catalog?.[list].error && (
              <Callout key={list} tone="error" title={`The list of ${list} could not be read`}>
                <p>{catalog[list].error}</p>
              </Callout>
            ),
        )}
        <Facts
          facts={{
            Server: handshake?.name && `${handshake.name} ${handshake.version ?? ''}`,
            Protocol: handshake?.protocolVersion,
            [target.type === 'http' ? 'URL' : 'Command']: <code>{maskUrl(formatTarget(target))}</code>,
            Executable: launch && <code>{launch.executable}</code>,
            Folder: launch && <code>{launch.cwd}</code>,
          }}
        />
      </div>
      {handshake?.instructions && (
        <Section title="Instructions" open>
          <p className="prose">{handshake.instructions}</p>
        </Section>
      )}
      {handshake && (
        <Section title="Capabilities" open>
          <JsonTree value={handshake.capabilities} />
        </Section>
      )}
      {launch && (
        <Section title="Environment">
          <JsonTree value={launch.env} />
        </Section>
      )}
    </div>
  );
}
