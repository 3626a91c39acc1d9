import { EventEmitter } from 'node:events';
import type { BrowserWindow, Rectangle } from 'electron';
import type { Size } from '../../shared/host/context';
import type { HostServices } from '../host/ports';
import { ViewTab } from '../host/view-tab';
import { PaneSurface } from '../sandbox/pane-surface';
import { partitionOf } from '../sandbox/partitions';
import type { Connection } from '../servers/connection';
import type { ToolCall } from '../servers/tool-call';

interface Slot {
  tab: ViewTab;
  surface: PaneSurface;
}

interface StageEvents {
  change: [];
  dragged: [size: Partial<Size>];
}

/** The window's open Views. One is shown, laid over the pane that the window keeps for it. */
export class Stage extends EventEmitter<StageEvents> {
  active: number | null = null;
  private readonly slots = new Map<number, Slot>();
  private area: Rectangle | undefined;
  private shown = true;

  constructor(
    private readonly window: BrowserWindow,
    private readonly services: HostServices,
  ) {
    super();
  }

  get tabs(): ViewTab[] {
    return [...this.slots.values()].map(({ tab }) => tab);
  }

  get activeSurface(): PaneSurface | undefined {
    return this.slots.get(this.active ?? -1)?.surface;
  }

  get(id: number): Slot {
    const slot = this.slots.get(id);
    if (!slot) throw new Error('That View is closed.');
    return slot;
  }

  /** Shows a call in its tool's tab, which keeps the user's policy edits from one call to the next. */
  show(connection: Connection, call: ToolCall): void {
    const tab =
      this.tabs.find((each) => each.connection === connection && each.title === call.name) ??
      this.open(connection, call);
    this.activate(tab.id);
    void tab.show(call);
  }

  activate(id: number | null): void {
    this.active = id;
    this.arrange();
    this.emit('change');
  }

  async close(id: number): Promise<void> {
    const slot = this.slots.get(id);
    if (!slot) return;
    this.slots.delete(id);
    slot.surface.setShown(false);
    this.activate(this.active === id ? ([...this.slots.keys()].at(-1) ?? null) : this.active);
    await slot.tab.close();
  }

  async closeAll(tabs = this.tabs): Promise<void> {
    await Promise.all(tabs.map(({ id }) => this.close(id)));
  }

  /** @param shown false while something of the window's own lies over the pane */
  place(area: Rectangle, shown: boolean): void {
    if (area.width > 0 && area.height > 0) this.area = area;
    this.shown = shown;
    this.arrange();
  }

  private open(connection: Connection, call: ToolCall): ViewTab {
    const { key } = connection.saved;
    const surface = new PaneSurface(this.window, partitionOf(key), key);
    const tab = new ViewTab(this.services, connection, surface, call);
    tab.on('change', () => this.emit('change'));
    tab.on('close-requested', () => void this.close(tab.id));
    surface.on('dragged', (size) => this.emit('dragged', size));
    this.slots.set(tab.id, { tab, surface });
    return tab;
  }

  private arrange(): void {
    if (!this.area) return;
    for (const [id, { surface }] of this.slots) {
      if (id === this.active) surface.place(this.area);
      surface.setShown(this.shown && id === this.active);
    }
  }
}
