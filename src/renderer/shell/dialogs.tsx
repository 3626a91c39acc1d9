import type { ReactNode } from 'react';
import { ComposeDialog } from '../debugger/compose-dialog';
import { ReleaseDialog } from '../debugger/held';
import { RuleDialog } from '../debugger/rule-dialog';
import { useDialog } from '../dialog-state';
import { AuditDialog } from '../doctor/audit-dialog';
import { DiffDialog } from '../log/diff-dialog';
import { ExportDialog, RunsDialog } from '../log/run-dialogs';
import { ImportDialog } from '../servers/import-dialog';
import { RemoveDialog } from '../servers/remove-dialog';
import { ResendDialog } from '../stage/resend-dialog';

export function Dialogs(): ReactNode {
  const { dialog } = useDialog();
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'runs':
      return <RunsDialog />;
    case 'export':
      return <ExportDialog />;
    case 'compose':
      return <ComposeDialog entry={dialog.entry} text={dialog.text} />;
    case 'rule':
      return <RuleDialog rule={dialog.rule} />;
    case 'release':
      return <ReleaseDialog {...dialog} />;
    case 'resend':
      return <ResendDialog tab={dialog.tab} />;
    case 'audit':
      return <AuditDialog tab={dialog.tab} tool={dialog.tool} />;
    case 'remove':
      return <RemoveDialog server={dialog.server} name={dialog.name} />;
    case 'import':
      return <ImportDialog key={JSON.stringify(dialog.source)} source={dialog.source} only={dialog.only} />;
    case 'diff':
      return <DiffDialog seqs={dialog.seqs} />;
  }
}
