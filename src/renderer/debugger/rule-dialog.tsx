import { type ReactNode, useState } from 'react';
import { tryParse } from '../../shared/json';
import { filterProblem } from '../../shared/log/filter';
import type { Rule } from '../../shared/rules';
import { Button, Field } from '../controls/basics';
import { Editor } from '../controls/editor';
import { Dialog } from '../controls/overlays';
import { closeDialog } from '../dialog-state';
import { showError } from '../state';
import { saveRule } from './rules';

const ACTIONS: Record<string, Rule['action']> = {
  'Hold it': { type: 'hold' },
  'Delay it': { type: 'delay', ms: 1000 },
  'Fail it': { type: 'fail', code: -32603, message: 'Failed by a rule' },
  'Drop it': { type: 'drop' },
  'Answer with a saved result': { type: 'answer', result: '{\n  "content": []\n}' },
};

export function RuleDialog({ rule }: { rule: Rule }): ReactNode {
  const [filter, setFilter] = useState(rule.filter);
  const [action, setAction] = useState(rule.action);
  const problem =
    filterProblem(filter) ??
    (action.type === 'answer' && tryParse(action.result) === undefined ? 'The result is not JSON.' : undefined);
  const save = (): void => void saveRule({ ...rule, filter, action }).then(closeDialog, showError);

  return (
    <Dialog
      title="Rule"
      onClose={closeDialog}
      actions={
        <Button primary disabled={problem !== undefined} onClick={save}>
          Save
        </Button>
      }
    >
      <Field label="When">
        <input
          className="mono"
          placeholder="Every message"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      </Field>
      <Field label="Then">
        <select
          value={action.type}
          onChange={(event) =>
            setAction(Object.values(ACTIONS).find(({ type }) => type === event.target.value) ?? action)
          }
        >
          {Object.entries(ACTIONS).map(([label, { type }]) => (
            <option key={type} value={type}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      {action.type === 'delay' && (
        <Field label="Milliseconds">
          <input
            type="number"
            min={0}
            max={3_600_000}
            value={action.ms}
            onChange={(event) =>
              setAction({ ...action, ms: Math.max(0, Math.min(3_600_000, Number(event.target.value))) })
            }
          />
        </Field>
      )}
      {action.type === 'fail' && (
        <>
          <Field label="Error code">
            <input
              type="number"
              defaultValue={action.code}
              onChange={(event) => setAction({ ...action, code: Math.trunc(Number(event.target.value)) })}
            />
          </Field>
          <Field label="Error message">
            <input value={action.message} onChange={(event) => setAction({ ...action, message: event.target.value })} />
          </Field>
        </>
      )}
      {action.type === 'answer' && (
        <Editor
          label="Saved result"
          value={action.result}
          lines={[6, 16]}
          onChange={(result) => setAction({ type: 'answer', result })}
        />
      )}
      {problem && (
        <p className="danger" role="alert">
          {problem}
        </p>
      )}
    </Dialog>
  );
}
