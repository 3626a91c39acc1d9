import { type ReactNode, useEffect } from 'react';
import { Split } from '../controls/split';
import { Inspector } from '../inspector/inspector';
import { followFocus, useSelection } from '../selection';
import { ConnectScreen } from '../servers/connect-screen';
import { Sidebar } from '../servers/sidebar';
import { Stage } from '../stage/stage';
import { useApp } from '../state';
import { Drawer } from './drawer';
import { Notices } from './notices';
import { Questions } from './questions';
import './shell.css';

export function App(): ReactNode {
  const focus = useApp((state) => state.focus);
  useEffect(() => void (focus && followFocus(focus)), [focus]);
  const hasHistory = useApp(({ servers }) => servers.length > 0);

  return (
    <main className="pane">
      <Notices />
      {hasHistory ? (
        <Split
          id="window"
          vertical
          panes={[
            { id: 'work', min: 200, content: <Work /> },
            { id: 'log', min: 120, size: '34%', collapsible: true, content: <Drawer /> },
          ]}
        />
      ) : (
        <ConnectScreen />
      )}
      <Questions />
    </main>
  );
}

function Work(): ReactNode {
  const { server: selected, form } = useSelection();
  const server = useApp(({ servers }) => servers.find(({ id }) => id === selected));
  const main =
    form || !server ? (
      <ConnectScreen key={form?.editing} editing={form?.editing} />
    ) : (
      <Split
        id="main"
        panes={[
          { id: 'inspector', min: 240, size: 330, collapsible: true, content: <Inspector server={server} /> },
          { id: 'view', min: 300, content: <Stage /> },
        ]}
      />
    );
  return (
    <Split
      id="work"
      panes={[
        { id: 'servers', min: 160, size: 224, collapsible: true, content: <Sidebar /> },
        { id: 'main', min: 540, content: main },
      ]}
    />
  );
}
