import { type FormEvent, type ReactNode, useState } from 'react';
import { at, stringAt } from '../../shared/json';
import type { Listed, ServerInfo } from '../../shared/servers';
import { Button, Field, Problems, Section } from '../controls/basics';
import { JsonTree } from '../controls/json-tree';
import { ResourceContents } from './resource-page';

export function TemplatePage({ server, template }: { server: ServerInfo; template: Listed }): ReactNode {
  const [typed, setTyped] = useState(template.key);
  const [uri, setUri] = useState<string>();
  const read = (event: FormEvent): void => {
    event.preventDefault();
    setUri(typed);
  };
  return (
    <div className="scroll">
      <form className="stack padded" onSubmit={read}>
        <Problems title="This template is malformed" problems={template.problems} />
        <p className="prose">{stringAt(template.raw, 'description') ?? stringAt(template.raw, 'name')}</p>
        <Field tall label="URI, with the parts in braces filled in">
          <input className="mono" value={typed} onChange={(event) => setTyped(event.target.value)} />
        </Field>
        <div>
          <Button type="submit" primary disabled={/\{.*\}/.test(typed)}>
            Read
          </Button>
        </div>
      </form>
      {uri && <ResourceContents server={server} uri={uri} listMeta={at(template.raw, '_meta')} />}
      <Section title="List entry" open={!uri}>
        <JsonTree value={template.raw} />
      </Section>
    </div>
  );
}
