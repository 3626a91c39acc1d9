import { session } from 'electron';

/** Where one server's Views keep their storage, across runs. */
export function partitionOf(serverKey: string): string {
  return `persist:view-${serverKey}`;
}

export async function clearPartition(partition: string): Promise<void> {
  await session.fromPartition(partition).clearData();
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
      idle.push(partition);
    },
  };
}
