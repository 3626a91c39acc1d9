import { type ComponentProps, type ReactNode, useState } from 'react';

type Props = Omit<ComponentProps<'input'>, 'value'> & { value: string; onCommit(text: string): void };

/** An input whose text counts once Enter is pressed or the focus leaves, and not with each half-typed word. */
export function CommitInput({ value, onCommit, ...rest }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    if (typed !== undefined && typed !== value) onCommit(typed);
    setTyped(undefined);
  };
  return (
    <input
      {...rest}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(undefined))}
    />
  );
}
