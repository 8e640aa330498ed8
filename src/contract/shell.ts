// What a desktop's shell shows for apps outside their windows: tray items and notifications.
import { z } from 'zod';
import type { Progress } from './progress';

export const trayItemRecord = z.object({
  item_id: z.int().describe('The same for as long as the item stays in the tray.'),
  pid: z.int(),
  id: z.string().describe('What the app calls it.'),
  title: z.string(),
  tooltip: z.string(),
  status: z.string().describe('Active, Passive or NeedsAttention.'),
  icon_name: z.string(),
  responding: z.boolean().describe('If not, the rest is what its app said last.'),
});

export const trayMenuItem = z.object({
  label: z.string(),
  enabled: z.boolean(),
  checked: z.boolean().optional(),
  get items(): z.ZodOptional<z.ZodArray<typeof trayMenuItem>> {
    return z.array(trayMenuItem).optional();
  },
});

export const notificationRecord = z.object({
  id: z.int(),
  app_name: z.string(),
  title: z.string(),
  body: z.string(),
  urgency: z.enum(['low', 'normal', 'critical']),
  actions: z.array(z.object({ key: z.string(), label: z.string() })),
  open: z.boolean().describe('Neither the app nor a test has closed it.'),
});

export type TrayItemRecord = z.output<typeof trayItemRecord>;
export type TrayMenuItem = z.output<typeof trayMenuItem>;
export type NotificationRecord = z.output<typeof notificationRecord>;

/** A visible entry of a tray item's menu. Separators are left out. */
export interface TrayEntry extends Omit<TrayMenuItem, 'items'> {
  id: number;
  hasSubmenu: boolean;
}

export interface TrayBackend {
  /** Read afresh, oldest first. */
  items(progress: Progress): Promise<TrayItemRecord[]>;
  /** Gives whether the item takes such a click. */
  activate(item: number, button: 'left' | 'middle', progress: Progress): Promise<boolean>;
  /** The entries of the item's menu, or of the submenu of `parent`, after the app has had its chance to fill it. */
  entries(item: number, parent: TrayEntry | undefined, progress: Progress): Promise<TrayEntry[]>;
  choose(item: number, entry: TrayEntry, progress: Progress): Promise<void>;
}

export interface NotificationBackend {
  /** Oldest first, the closed ones too. */
  readonly all: readonly NotificationRecord[];
  /** Each tells the app, as a person's click would. */
  invoke(id: number, action: string): Promise<void>;
  dismiss(id: number): Promise<void>;
}
