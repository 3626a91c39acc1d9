import type { Handlers } from '../../../shared/ipc';
import { PREVIEW_BYTES } from '../../../shared/limits';
import { LIST_NAMES } from '../../../shared/servers';
import { clip } from '../../../shared/text';
import { clearPartition, partitionOf } from '../../sandbox/partitions';
import { describeRead, resultOf } from '../../servers/resources';
import type { Frame } from '../../wire/frame';
import type { Workbench } from '../workbench';

const MAX_MEDIA_CHARACTERS = 16 * 2 ** 20;
const CLIPPED_CHARACTERS = 50_000;
const CLIPPED_ITEMS = 1000;

export function serverCommands(workbench: Workbench): Handlers<'server' | 'resource' | 'call'> {
  const { registry } = workbench;
  return {
    'server.save': ({ server, name, target }) => {
      const connection = server === undefined ? registry.add(target, name) : registry.edit(server, target, name);
      void connection.connect();
      return connection.saved.id;
    },
    'server.connect': ({ server }) => void registry.get(server).connect(),
    'server.disconnect': ({ server }) => registry.get(server).disconnect(),
    'server.remove': async ({ server }) => {
      const connection = registry.get(server);
      await workbench.removeServer(connection);
      await clearPartition(partitionOf(connection.saved.key));
    },
    'server.refresh': async ({ server }) => {
      await Promise.all(LIST_NAMES.map((list) => registry.get(server).refresh(list)));
    },
    'resource.read': async ({ server, uri }) =>
      describeRead(resultOf(await registry.get(server).request('resources/read', { uri }))),
    'call.run': ({ server, tool, args }) => workbench.runTool(registry.get(server), tool, args),
    'call.cancel': ({ call }) => workbench.findCall(call)?.cancel(),
    'call.reply': ({ call }) => {
      const reply = workbench.findCall(call)?.reply;
      return reply ? forDisplay(reply) : null;
    },
  };
}

/** A reply that the window can draw without stalling. Media stays whole, since a part of it is no use. */
function forDisplay({ entry, text, value }: Frame): { text: string; clipped: boolean } {
  if (entry.size <= PREVIEW_BYTES) return { text, clipped: false };
  let clipped = false;
  const shortened = JSON.stringify(value, (key, part: unknown) => {
    const isMedia = key === 'data' || key === 'blob';
    const limit = Array.isArray(part) ? CLIPPED_ITEMS : isMedia ? MAX_MEDIA_CHARACTERS : CLIPPED_CHARACTERS;
    if (!(Array.isArray(part) || typeof part === 'string') || part.length <= limit) return part;
    clipped = true;
    return typeof part === 'string' ? clip(part, CLIPPED_CHARACTERS) : part.slice(0, limit);
  });
  return { text: shortened, clipped };
}
