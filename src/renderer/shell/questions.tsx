import { type ReactNode, useState } from 'react';
import type { Question } from '../../shared/host/tabs';
import { clip } from '../../shared/text';
import { Button, Field, Output } from '../controls/basics';
import { JsonTree } from '../controls/json-tree';
import { Dialog } from '../controls/overlays';
import { act, useApp } from '../state';

/** What Views are waiting for the user to allow, one at a time. */
export function Questions(): ReactNode {
  const question = useApp(({ questions }) => questions[0]);
  return question && <QuestionDialog key={question.id} question={question} />;
}

function QuestionDialog({ question }: { question: Question & { id: number } }): ReactNode {
  const [text, setText] = useState('');
  const answer = (value: string | null): void => act('app.answer', { question: question.id, answer: value });
  const [wish, consent] = wordingOf(question);
  return (
    <Dialog
      title={`The View of ${clip(question.from, 60)} wants to ${wish}`}
      closeLabel="Refuse"
      onClose={() => answer(null)}
      actions={
        <Button primary onClick={() => answer(text)}>
          {consent}
        </Button>
      }
    >
      {'url' in question && <Output>{question.url}</Output>}
      {question.kind === 'call' && <Output>{clip(question.args, 20_000)}</Output>}
      {question.kind === 'sampling' && (
        <>
          <div className="output">
            <JsonTree value={question.params} depth={4} />
          </div>
          <Field tall label="The model's answer: text, or one content block as JSON">
            <textarea value={text} onChange={(event) => setText(event.target.value)} />
          </Field>
        </>
      )}
    </Dialog>
  );
}

function wordingOf(question: Question): [wish: string, consent: string] {
  switch (question.kind) {
    case 'link':
      return ['open a link', 'Open in browser'];
    case 'download':
      return ['download a file', 'Download'];
    case 'call':
      return [`call ${clip(question.tool, 60)}`, 'Allow'];
    case 'permission':
      return [`use your ${question.permission === 'geolocation' ? 'location' : question.permission}`, 'Allow'];
    case 'sampling':
      return ['ask the model', 'Answer'];
  }
}
