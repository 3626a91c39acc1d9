import { Play, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { entrypointsOf, viewLinkOf } from '../../shared/host/ui-meta';
import { at, objectAt, parseObject, pretty, stringAt } from '../../shared/json';
import { sampleArguments } from '../../shared/sample-arguments';
import type { Listed, ServerInfo } from '../../shared/servers';
import { messageOf } from '../../shared/text';
import { Button, Problems, Section } from '../controls/basics';
import { Editor } from '../controls/editor';
import { JsonTree } from '../controls/json-tree';
import { draftKey, select, setDraft, useSelection } from '../selection';
import { ConnectionStatus } from '../servers/connection-status';
import { ItemBadges } from '../servers/item-badges';
import { act, useApp } from '../state';
import { CallResult } from './call-result';

const PARTS = {
  'Input schema': 'inputSchema',
  'Output schema': 'outputSchema',
  Annotations: 'annotations',
  _meta: '_meta',
};

export function ToolPage({ server, tool }: { server: ServerInfo; tool: Listed }): ReactNode {
  const { key, raw, problems } = tool;
  const schema = objectAt(raw, 'inputSchema');
  const draft = useSelection(({ drafts }) => drafts[draftKey(server.id, key)]) ?? pretty(sampleArguments(schema).args);
  const call = useApp(({ calls }) =>
    calls.find((each) => each.server === server.id && each.tool === (stringAt(raw, 'name') ?? key)),
  );
  const [mistake, setMistake] = useState<string>();
  const link = viewLinkOf(raw);
  const uri = link?.uri;
  const isConnected = server.status.state === 'connected';

  const run = (args: string): void => {
    try {
      parseObject(args, 'The arguments');
      setMistake(undefined);
      if (isConnected) act('call.run', { server: server.id, tool: key, args });
    } catch (error) {
      setMistake(messageOf(error));
    }
  };
  const runDraft = (): void => run(useSelection.getState().drafts[draftKey(server.id, key)] ?? draft);

  return (
    <section className="pane" aria-label="Inspector">
      <div className="bar">
        <h2 className="clip" title={key}>
          {key}
        </h2>
        <ItemBadges list="tools" item={tool} />
        <span className="grow" />
        {call?.status === 'running' ? (
          <Button key="run" icon={Square} onClick={() => act('call.cancel', { call: call.id })}>
            Cancel
          </Button>
        ) : (
          <Button
            key="run"
            primary
            icon={Play}
            disabled={!isConnected}
            title="Run (Ctrl+Enter in the editor)"
            onClick={runDraft}
          >
            Run
          </Button>
        )}
      </div>
      <ConnectionStatus server={server} />
      <div className="scroll">
        <div className="stack padded">
          <Problems title="This tool is malformed" problems={problems} />
          {stringAt(raw, 'description') && (
            <p className="description prose" tabIndex={0}>
              {stringAt(raw, 'description')}
            </p>
          )}
          {link && (
            <p>
              {uri ? (
                <button className="link mono" onClick={() => select(server.id, { list: 'resources', key: uri })}>
                  {uri}
                </button>
              ) : (
                <span className="danger">
                  {link.field} is not a link that hosts follow: <code>{JSON.stringify(link.value)}</code>
                </span>
              )}
            </p>
          )}
          <h3>Arguments</h3>
          <Editor
            label="Arguments"
            value={draft}
            schema={schema}
            lines={[3, 12]}
            onChange={(text) => setDraft(server.id, key, text)}
            onSubmit={runDraft}
          />
          {mistake && (
            <p className="danger" role="alert">
              {mistake}
            </p>
          )}
          {entrypointsOf(raw).map((type) => (
            <div key={type}>
              <Button
                disabled={!isConnected}
                title="A host calls an entrypoint with no arguments"
                onClick={() => run('{}')}
              >
                Launch as {type} entrypoint
              </Button>
            </div>
          ))}
        </div>
        {call && <CallResult call={call} />}
        {Object.entries(PARTS).map(
          ([title, field]) =>
            at(raw, field) !== undefined && (
              <Section key={field} title={title} open={field === '_meta'}>
                <JsonTree value={at(raw, field)} depth={4} />
              </Section>
            ),
        )}
        <Section title="Whole definition">
          <JsonTree value={raw} depth={1} />
        </Section>
      </div>
    </section>
  );
}
