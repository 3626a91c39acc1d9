import { z } from 'zod';
import { sameJson } from '../../shared/json';
import { isMasked, maskTarget } from '../../shared/secrets';
import { type SavedServer, savedServerSchema, targetSchema } from '../../shared/servers';
import { JsonFile } from './json-file';
import type { Secrets } from './vault';

/** Format 1 held secrets in its targets. It is read as it is, and they move to the vault with the next save. */
const SERVERS_FILE = {
  format: 2,
  schema: z.object({ servers: z.array(savedServerSchema) }),
  empty: { servers: [] },
};

const vaultName = ({ key }: SavedServer): string => `target ${key}`;

/** The saved servers. The file has their secrets masked, and the vault has each such target whole. */
export class SavedServers {
  all: SavedServer[];
  private readonly file: JsonFile<{ servers: SavedServer[] }>;

  constructor(
    path: string,
    private readonly secrets: Secrets,
    warn: (message: string) => void,
  ) {
    this.file = new JsonFile(path, SERVERS_FILE, warn);
    this.all = this.file.value.servers.map((server) => {
      const whole = isMasked(server.target) ? targetSchema.safeParse(secrets.get(vaultName(server))).data : undefined;
      return { ...server, target: whole ?? server.target };
    });
    if (this.file.value.servers.some(({ target }) => !sameJson(maskTarget(target), target))) this.save(this.all, []);
  }

  save(servers: SavedServer[], before = this.all): void {
    for (const server of servers) {
      const { target, key } = server;
      // A target that is still masked could not be opened, and its secrets must outlast this run.
      if (isMasked(target) || before.some((each) => each.key === key && each.target === target)) continue;
      this.secrets.set(vaultName(server), sameJson(maskTarget(target), target) ? undefined : target);
    }
    this.file.save({ servers: servers.map((server) => ({ ...server, target: maskTarget(server.target) })) });
    for (const server of before)
      if (!servers.some(({ key }) => key === server.key)) this.secrets.set(vaultName(server), undefined);
    this.all = servers;
  }
}
