import { EventEmitter } from 'node:events';
import { nativeTheme } from 'electron';
import { defaultHostSettings, type HostSettings } from '../../shared/host/settings';
import { type Settings, settingsSchema } from '../../shared/settings';
import { JsonFile } from '../storage/json-file';

const SAVE_DELAY_MS = 300;

/** The user's settings. They are written a moment after they change, since dragging changes them many times. */
export class Preferences extends EventEmitter<{ change: [before: HostSettings] }> {
  value: Settings;
  private readonly file: JsonFile<Settings>;
  private defaults: HostSettings;
  private timer: NodeJS.Timeout | undefined;

  constructor(path: string, warn: (message: string) => void) {
    super();
    this.file = new JsonFile(path, { format: 1, schema: settingsSchema, empty: settingsSchema.parse({}) }, warn);
    this.value = this.file.value;
    this.defaults = this.followAppearance();
  }

  get host(): HostSettings {
    return this.value.host ?? this.defaults;
  }

  change(change: Partial<Settings>): void {
    const before = this.host;
    this.value = { ...this.value, ...change };
    if (change.appearance) this.defaults = this.followAppearance();
    this.timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
    this.emit('change', before);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.value !== this.file.value) this.file.save(this.value);
  }

  /** Until the user sets a theme for Views, they get the window's. */
  private followAppearance(): HostSettings {
    nativeTheme.themeSource = this.value.appearance;
    return defaultHostSettings(nativeTheme.shouldUseDarkColors ? 'dark' : 'light');
  }
}
