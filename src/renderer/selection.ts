// What the user has picked and typed. It is held as ids, so it survives a list being read again.
import { create } from 'zustand';
import type { CallRequest } from '../shared/calls';
import type { ListName } from '../shared/servers';

export interface Item {
  list: ListName;
  key: string;
}

interface Selection {
  server?: string;
  /** Each server's selected item. With none, the server's own page is shown. */
  items: Record<string, Item | undefined>;
  /** Set while the connect screen is up: for a new server, or to edit one. */
  form?: { editing?: string };
  /** The call being written for each tool. */
  drafts: Record<string, CallRequest>;
}

export const useSelection = create<Selection>(() => ({ items: {}, drafts: {} }));

export function select(server: string, item?: Item): void {
  useSelection.setState(({ items }) => ({ server, form: undefined, items: { ...items, [server]: item } }));
}

export function draftKey(server: string, tool: string): string {
  return JSON.stringify([server, tool]);
}

export function setDraft(server: string, request: CallRequest): void {
  useSelection.setState(({ drafts }) => ({ drafts: { ...drafts, [draftKey(server, request.tool)]: request } }));
}
