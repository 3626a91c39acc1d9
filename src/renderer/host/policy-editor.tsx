import { type ReactNode, useState } from 'react';
import { toggledAmong } from '../../shared/collections';
import {
  buildHeader,
  DOMAIN_FIELDS,
  type Domains,
  judgeEntry,
  PERMISSIONS,
  type PolicyEdit,
  SANDBOX_FLAGS,
  validDomains,
} from '../../shared/host/csp';
import { Button, Check, Field } from '../controls/basics';
import { JudgedEntries } from '../inspector/ui-meta';

export function PolicyEditor({ edit, onApply }: { edit: PolicyEdit; onApply(edit: PolicyEdit): void }): ReactNode {
  const [draft, setDraft] = useState(edit);
  const { header, permissions, sandbox } = draft;
  const domains: Domains = Object.fromEntries(
    DOMAIN_FIELDS.map((field) => [field, (draft.domains[field] ?? []).map((line) => line.trim()).filter(Boolean)]),
  );

  return (
    <>
      <Check
        label="Write the header myself"
        checked={header !== undefined}
        onChange={(on) =>
          setDraft({ ...draft, header: on ? buildHeader(validDomains(domains)).replaceAll('; ', ';\n') : undefined })
        }
      />
      {header === undefined ? (
        DOMAIN_FIELDS.map((field) => (
          <div key={field}>
            <Field tall label={field}>
              <textarea
                className="mono list"
                placeholder="One origin a line"
                value={draft.domains[field]?.join('\n') ?? ''}
                onChange={(event) =>
                  setDraft({ ...draft, domains: { ...draft.domains, [field]: event.target.value.split('\n') } })
                }
              />
            </Field>
            <JudgedEntries entries={domains[field]?.filter((entry) => judgeEntry(entry).verdict === 'invalid') ?? []} />
          </div>
        ))
      ) : (
        <textarea
          className="mono"
          aria-label="Raw header"
          value={header}
          onChange={(event) => setDraft({ ...draft, header: event.target.value })}
        />
      )}
      <h4 className="part-name">Permissions</h4>
      <div className="quad two">
        {PERMISSIONS.map((name) => (
          <Check
            key={name}
            label={name}
            checked={permissions.includes(name)}
            onChange={(on) => setDraft({ ...draft, permissions: toggledAmong(PERMISSIONS, permissions, name, on) })}
          />
        ))}
      </div>
      <h4 className="part-name">Sandbox flags</h4>
      <div className="quad two">
        {SANDBOX_FLAGS.map((flag) => (
          <Check
            key={flag}
            label={flag}
            checked={sandbox.includes(flag)}
            onChange={(on) => setDraft({ ...draft, sandbox: toggledAmong(SANDBOX_FLAGS, sandbox, flag, on) })}
          />
        ))}
      </div>
      <div>
        <Button primary onClick={() => onApply({ ...draft, domains, mode: 'edited' })}>
          Apply and reload
        </Button>
      </div>
    </>
  );
}
