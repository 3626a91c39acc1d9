// Gives a View its tool call: partial input, the whole input, then the result or a cancellation.
import { parse as parsePartial } from 'partial-json';
import { at, isObject, type JsonObject } from '../../shared/json';
import type { ToolCall } from '../servers/tool-call';
import type { HostServices } from './ports';
import type { ViewHost } from './view-host';

const PARTIAL_INTERVAL_MS = 50;

export async function deliverCall(host: ViewHost, call: ToolCall, { clock, settings }: HostServices): Promise<void> {
  await host.initialized;

  const text = JSON.stringify(call.args);
  let previous = '';
  for (let shown = 1; settings().inputSpeed > 0 && shown < text.length && host.state === 'initialized';) {
    const partial = closeOff(text.slice(0, shown));
    const partialText = JSON.stringify(partial);
    if (partialText !== previous) host.notify('ui/notifications/tool-input-partial', { arguments: partial });
    previous = partialText;
    await clock.sleep(PARTIAL_INTERVAL_MS);
    shown += (settings().inputSpeed * PARTIAL_INTERVAL_MS) / 1000;
  }
  host.notify('ui/notifications/tool-input', { arguments: call.args });

  const { reply } = await call.done;
  const result = at(reply?.value, 'result');
  if (!isObject(result)) {
    const reason = call.info.failure ?? 'The reply holds no result object';
    return host.notify('ui/notifications/tool-cancelled', { reason }, reply?.entry);
  }
  if (settings().resultDelayMs > 0) await clock.sleep(settings().resultDelayMs);
  const { content, isError } = result;
  host.notify('ui/notifications/tool-result', settings().contentOnly ? { content, isError } : result, reply?.entry);
}

/** The start of a JSON object, closed off into a whole one. */
function closeOff(start: string): JsonObject {
  return parsePartial(start) as JsonObject;
}
