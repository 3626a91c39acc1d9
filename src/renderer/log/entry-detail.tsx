import { X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { parseExact } from '../../shared/json';
import { PREVIEW_BYTES } from '../../shared/limits';
import { type EntryWithText, isReply } from '../../shared/log/entry';
import { formatBytes, formatDuration } from '../../shared/text';
import { IconButton } from '../controls/basics';
import { Editor } from '../controls/editor';
import { JsonTree } from '../controls/json-tree';
import { Tabs } from '../controls/tabs';
import { useAnswer, useApp } from '../state';
import { EntryBadges, routeOf } from './entry-row';
import { useLog } from './log-state';

type Form = 'tree' | 'raw';

/** An entry of the run on show, with its payload. It is read again only while it can still change. */
export function useEntry(seq: number | null | undefined): EntryWithText | undefined {
  const run = useLog((state) => state.run);
  const [settled, setSettled] = useState<number>();
  const version = useApp(({ logVersion }) => (run === null && settled !== seq ? logVersion : 0));
  const found = useAnswer('log.entry', seq ? { run, seq } : undefined, version).value ?? undefined;
  if (found && settled !== found.entry.seq && found.entry.status !== 'pending' && found.entry.mark !== 'held')
    setSettled(found.entry.seq);
  return found;
}

export function EntryDetail({ seq }: { seq: number }): ReactNode {
  const [form, setForm] = useState<Form>('tree');
  const own = useEntry(seq);
  const other = useEntry(own?.entry.pair);
  const halves = own && isReply(own.entry) ? [other, own] : [own, other];
  const tools = (
    <>
      <span className="grow" />
      <IconButton icon={X} label="Close the detail" onClick={() => useLog.setState({ selected: undefined })} />
    </>
  );
  return (
    <section className="pane" aria-label="Entry detail">
      <Tabs
        label="Form of the payload"
        value={form}
        onChange={setForm}
        tabs={{ tree: 'Tree', raw: 'Raw' }}
        tools={tools}
      >
        <div className="halves fill">
          {halves.map((half) => half && <Payload key={half.entry.seq} {...half} form={form} />)}
        </div>
      </Tabs>
    </section>
  );
}

function Payload({ entry, text, form }: EntryWithText & { form: Form }): ReactNode {
  const isPreview = entry.size > PREVIEW_BYTES;
  const value = useMemo(() => {
    try {
      return text === null || isPreview ? undefined : parseExact(text);
    } catch {
      return undefined;
    }
  }, [text, isPreview]);
  const facts = [
    routeOf(entry),
    formatBytes(entry.size),
    isReply(entry) && entry.duration !== null && formatDuration(entry.duration),
  ];

  return (
    <div className="pane half">
      <div className="half-heading row">
        <h3>{entry.kind}</h3>
        <span className="quiet clip grow" title={new Date(entry.time).toISOString()}>
          {facts.filter(Boolean).join(' · ')}
        </span>
        <EntryBadges entry={entry} />
      </div>
      {isPreview && text !== null && (
        <p className="half-note">
          The first {formatBytes(PREVIEW_BYTES)} of {formatBytes(entry.size)}.
        </p>
      )}
      {text === null ? (
        <p className="half-note">This payload was dropped to keep the log within its disk cap.</p>
      ) : form === 'tree' && value !== undefined ? (
        <div className="scroll half-body" tabIndex={0}>
          <JsonTree value={value} depth={4} />
        </div>
      ) : text.length < 20_000 ? (
        <pre className="scroll half-body" tabIndex={0}>
          {text}
        </pre>
      ) : (
        <Editor label={`Raw ${entry.kind}`} value={text} language="plaintext" wrap />
      )}
    </div>
  );
}
