import { z } from 'zod';
import type { Backend } from '../../contract/backend';
import { actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import {
  notificationRecord,
  type NotificationRecord,
  type TrayEntry,
  trayItemRecord,
  trayMenuItem,
  type TrayMenuItem,
} from '../../contract/shell';
import type { Call } from '../call';
import { mostLevels, named, notOne, placeOf } from '../menu-labels';
import { argumentsOf, defineTool } from '../tool';

const trayItem = { item_id: z.int().positive().describe('From list_tray_items.') };
const notification = { id: z.int().positive().describe('From list_notifications.') };

function partOf<Name extends 'tray' | 'notifications'>({ backend }: Call, name: Name): NonNullable<Backend[Name]> {
  const part = backend[name];
  if (part) return part;
  throw new Refusal(
    'unsupported',
    `This desktop's ${name} cannot be read: only a private desktop's own driver serves that.`,
  );
}

async function menuOf(call: Call, item: number, parent?: TrayEntry, depth = 1): Promise<TrayMenuItem[]> {
  const entries = await partOf(call, 'tray').entries(item, parent, call.progress);
  return Promise.all(
    entries.map(async (entry) => {
      const { id: _id, hasSubmenu, ...shown } = entry;
      return hasSubmenu && depth < mostLevels ? { ...shown, items: await menuOf(call, item, entry, depth + 1) } : shown;
    }),
  );
}

async function entryAt(call: Call, item: number, path: string[]): Promise<TrayEntry> {
  let entry: TrayEntry | undefined;
  for (const [index, label] of path.entries()) {
    const entries = entry?.hasSubmenu === false ? [] : await partOf(call, 'tray').entries(item, entry, call.progress);
    const items = entries.map((each) => ({ ...each, name: each.label }));
    const matches = named(items, label);
    if (matches.length !== 1)
      throw notOne(placeOf(path.slice(0, index), "The tray item's menu"), label, matches, items);
    entry = matches[0]!;
    if (!entry.enabled)
      throw new Refusal('element_disabled', `The menu item ${JSON.stringify(entry.label)} is disabled.`);
  }
  if (!entry!.hasSubmenu) return entry!;
  throw new Refusal(
    'invalid_arguments',
    `${JSON.stringify(entry!.label)} only opens a submenu. Add one of its items to the path.`,
  );
}

function openNotification(call: Call, id: number): NotificationRecord {
  const found = partOf(call, 'notifications').all.find((record) => record.id === id);
  if (found?.open) return found;
  throw new Refusal(
    'element_changed',
    `${found ? `Notification ${id} has been closed` : `There is no notification ${id}`}. List the notifications again.`,
    { final: true },
  );
}

export const shellTools = {
  list_tray_items: defineTool({
    kind: 'observation',
    description: 'Lists the items that apps have put in the tray, oldest first.',
    input: argumentsOf({}),
    output: z.object({ items: z.array(trayItemRecord) }),
    run: async (call) => ({ items: await partOf(call, 'tray').items(call.progress) }),
  }),

  get_tray_menu: defineTool({
    kind: 'observation',
    description: "Gives a tray item's menu, with its submenus.",
    input: argumentsOf(trayItem),
    output: z.object({ items: z.array(trayMenuItem) }),
    run: async (call, { item_id }) => ({ items: await menuOf(call, item_id) }),
  }),

  activate_tray_item: defineTool({
    kind: 'action',
    description: 'Tells the app that its tray item was clicked.',
    input: argumentsOf({ ...trayItem, button: z.enum(['left', 'middle']).default('left') }),
    output: actionResult,
    async run(call, { item_id, button }) {
      const tray = partOf(call, 'tray');
      if (!(await tray.items(call.progress)).some((item) => item.item_id === item_id))
        throw new Refusal('element_changed', `The tray has no item ${item_id}. List the tray again.`);
      if (await call.send('shell', 'background', () => tray.activate(item_id, button, call.progress)))
        return call.done();
      throw new Refusal('unsupported', `The tray item takes no ${button} click. Choose from its menu.`);
    },
  }),

  invoke_tray_menu: defineTool({
    kind: 'action',
    description: "Chooses an item of a tray item's menu by the labels that lead to it.",
    input: argumentsOf({ ...trayItem, path: z.array(z.string().min(1)).min(1).max(mostLevels) }),
    output: actionResult,
    async run(call, { item_id, path }) {
      const entry = await entryAt(call, item_id, path);
      await call.send('shell', 'background', () => partOf(call, 'tray').choose(item_id, entry, call.progress));
      return call.done();
    },
  }),

  list_notifications: defineTool({
    kind: 'observation',
    description: 'Lists the notifications that apps have sent, oldest first, the closed ones too.',
    input: argumentsOf({}),
    output: z.object({ notifications: z.array(notificationRecord) }),
    run: async (call) => ({ notifications: [...partOf(call, 'notifications').all] }),
  }),

  invoke_notification: defineTool({
    kind: 'action',
    description: 'Clicks a notification, or one of its buttons, which closes it unless its app asked that it stay.',
    input: argumentsOf({
      ...notification,
      action: z.string().default('default').describe("A button's label or key. By default, the notification itself."),
    }),
    output: actionResult,
    async run(call, { id, action }) {
      const actions = openNotification(call, id).actions.map(({ key, label }) => ({ key, name: label || key }));
      const byKey = actions.filter(({ key }) => key === action);
      const [chosen, ...others] = byKey.length > 0 ? byKey : named(actions, action);
      if (!chosen || others.length > 0) {
        const list = actions.map(({ key, name }) => `${JSON.stringify(name)} (key ${JSON.stringify(key)})`).join(', ');
        throw new Refusal(
          chosen ? 'ambiguous_option' : 'option_not_found',
          `The notification has ${chosen ? 'more than one' : 'no'} action ${JSON.stringify(action)}. It has: ${list || 'none'}.`,
        );
      }
      await call.send('shell', 'background', () => partOf(call, 'notifications').invoke(id, chosen.key));
      return call.done();
    },
  }),

  close_notification: defineTool({
    kind: 'action',
    description: 'Dismisses a notification, and tells its app.',
    input: argumentsOf(notification),
    output: actionResult,
    async run(call, { id }) {
      openNotification(call, id);
      await call.send('shell', 'background', () => partOf(call, 'notifications').dismiss(id));
      return call.done();
    },
  }),
};
