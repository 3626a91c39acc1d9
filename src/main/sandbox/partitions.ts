import { session } from 'electron';

/** Where one server's Views keep their storage, across runs. */
export function partitionOf(serverKey: string): string {
  return `persist:view-${serverKey}`;
}

export async function clearPartition(partition: string): Promise<void> {
  await session.fromPartition(partition).clearData();
}

/** A proxy that cannot exist stops every kind of request, to loopback too. A sandbox's own pages need none. */
export async function setOffline(partition: string, offline: boolean): Promise<void> {
  const nowhere = { proxyRules: 'offline.invalid:1', proxyBypassRules: '<-loopback>' };
  await session.fromPartition(partition).setProxy(offline ? nowhere : { mode: 'system' });
  await session.fromPartition(partition).closeAllConnections();
}

const idle: string[] = [];
let created = 0;

/** An empty partition in memory. Electron never frees a partition, so they are cleared and used again. */
export function borrowPartition(): { partition: string; giveBack(): Promise<void> } {
  const partition = idle.pop() ?? `scratch-${++created}`;
  return {
    partition,
    giveBack: async () => {
      await clearPartition(partition);
      await setOffline(partition, false);
      idle.push(partition);
    },
  };
}
