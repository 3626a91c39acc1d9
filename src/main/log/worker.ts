// The log's worker thread: runs the calls that LogStore makes on the Archive.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../shared/text';
import { Archive, type ArchiveNews, type ArchiveOptions } from './archive';

export interface WorkerCall {
  id: number;
  method: keyof Archive;
  args: unknown[];
}
export type WorkerMessage = { news: ArchiveNews } | { id: number; value: unknown } | { id: number; error: string };

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

const archive = new Archive(workerData as ArchiveOptions, (news) => post({ news }));

parentPort?.on('message', async ({ id, method, args }: WorkerCall) => {
  try {
    post({ id, value: await Reflect.apply(archive[method], archive, args) });
  } catch (error) {
    post({ id, error: messageOf(error) });
  }
});
