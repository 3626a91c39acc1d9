import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../shared/findings';
import { Button, Output } from '../controls/basics';
import { revealEntry } from '../log/log-state';
import { copy } from '../state';
import './doctor.css';

/** A finding's evidence and fix. Its message stands above this. */
export function FindingBody({ finding, children }: { finding: Finding; children?: ReactNode }): ReactNode {
  const { evidence, fix, snippet, entries, code, requirement } = finding;
  const [entry] = entries;
  return (
    <>
      {evidence && <Output>{evidence}</Output>}
      <p className="prose">
        <strong>Fix:</strong> {fix}
      </p>
      <div className="row wrap">
        {children}
        <Button icon={Copy} title={snippet} onClick={() => copy(snippet ?? fix)}>
          {snippet ? 'Copy the code' : 'Copy'}
        </Button>
        {entry !== undefined && <Button onClick={() => revealEntry(entry)}>Show in the log</Button>}
        <code className="quiet" title={`Requirement ${requirement}`}>
          {code} · {requirement}
        </code>
      </div>
    </>
  );
}
