import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { IconButton } from '../controls/basics';
import { act, useApp, useToast } from '../state';

const TOAST_MS = { least: 1200, perCharacter: 60, most: 10_000 };

export function Notices(): ReactNode {
  const notices = useApp((state) => state.notices);
  const transfer = useApp((state) => state.transfer);
  const { toast } = useToast();
  useEffect(() => {
    if (!toast) return;
    const timer = setTimeout(
      () => useToast.setState({ toast: undefined }),
      Math.min(TOAST_MS.most, TOAST_MS.least + toast.text.length * TOAST_MS.perCharacter),
    );
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <>
      {notices.map(({ id, tone, text }) => (
        <div key={id} className={`notice row ${tone}`} role="alert">
          <p className="grow">{text}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => act('app.dismiss', { notice: id })} />
        </div>
      ))}
      {transfer && (
        <label className="notice row">
          {transfer.label}
          <progress className="grow" value={transfer.fraction} />
        </label>
      )}
      <div aria-live="polite">
        {toast && (
          <p className={`toast ${toast.tone}`} data-overlay>
            {toast.text}
          </p>
        )}
      </div>
    </>
  );
}
