import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { sameJson } from '../../shared/json';
import { type SavedServer, savedServerSchema, type StdioTarget, suggestName, type Target } from '../../shared/servers';
import type { FileFormat } from '../storage/json-file';
import type { Wire } from '../wire/wire';
import { Connection } from './connection';

export const SERVERS_FILE: FileFormat<{ servers: SavedServer[] }> = {
  format: 1,
  schema: z.object({ servers: z.array(savedServerSchema) }),
  empty: { servers: [] },
};

interface RegistryEvents {
  /** A server was added, removed or edited. */
  saved: [];
  status: [connection: Connection];
  catalog: [connection: Connection];
}

/** Every server that the user has added. */
export class Registry extends EventEmitter<RegistryEvents> {
  private readonly connections = new Map<string, Connection>();

  constructor(
    saved: SavedServer[],
    private readonly wire: Wire,
    private readonly demo: StdioTarget,
  ) {
    super();
    for (const server of saved) this.track(server);
  }

  get all(): Connection[] {
    return [...this.connections.values()];
  }

  get(id: string): Connection {
    const connection = this.connections.get(id);
    if (!connection) throw new Error(`There is no server "${id}".`);
    return connection;
  }

  /** Adding the same target again gives the server that has it already. */
  add(target: Target, name?: string): Connection {
    const known = this.all.find(
      ({ saved }) =>
        sameJson(saved.target, target) && (!name || saved.name.replace(/ \d+$/, '') === name || saved.name === name),
    );
    if (known) return known;

    const wanted = name || suggestName(target);
    const slug = wanted.toLowerCase().replace(/[^\p{L}\p{N}._-]+/gu, '-');
    let count = 1;
    const numbered = (text: string, joiner: string): string => (count === 1 ? text : `${text}${joiner}${count}`);
    while (this.connections.has(numbered(slug, '-'))) count++;
    const connection = this.track({ id: numbered(slug, '-'), key: randomUUID(), name: numbered(wanted, ' '), target });
    this.emit('saved');
    return connection;
  }

  edit(id: string, target: Target, name?: string): Connection {
    const connection = this.get(id);
    connection.saved = { ...connection.saved, target, name: name || connection.saved.name };
    this.emit('saved');
    return connection;
  }

  async remove(id: string): Promise<void> {
    await this.get(id).disconnect();
    this.connections.delete(id);
    this.emit('saved');
  }

  async disconnectAll(): Promise<void> {
    await Promise.all(this.all.map((connection) => connection.disconnect()));
  }

  private track(saved: SavedServer): Connection {
    const connection = new Connection(saved, this.wire, this.demo);
    connection.on('status', () => this.emit('status', connection));
    connection.on('catalog', () => this.emit('catalog', connection));
    this.connections.set(saved.id, connection);
    return connection;
  }
}
