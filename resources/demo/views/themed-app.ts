import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiHostContext,
} from '@modelcontextprotocol/ext-apps';

/** Connects an App that follows the host's theme. Its handlers must be set before this is called. */
export async function connectThemed(app: App, onContext?: () => void): Promise<void> {
  const follow = (context: McpUiHostContext = {}): void => {
    if (context.theme) applyDocumentTheme(context.theme);
    if (context.styles?.variables) applyHostStyleVariables(context.styles.variables);
    for (const [side, pixels] of Object.entries(context.safeAreaInsets ?? {})) {
      document.documentElement.style.setProperty(`padding-${side}`, `${pixels}px`);
    }
    onContext?.();
  };
  app.onhostcontextchanged = follow;
  app.onteardown = () => ({});
  await app.connect();
  follow(app.getHostContext());
}
