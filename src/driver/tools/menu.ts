import { z } from 'zod';
import { ancestorsOf, type AxNode, flatten } from '../../contract/accessibility';
import { actionResult } from '../../contract/records';
import { isRefusal, Refusal } from '../../contract/refusal';
import type { App } from '../apps';
import type { Call, DeliveryMode } from '../call';
import { pressAll } from '../caret';
import { assertNotBlocked } from '../live-element';
import { mostLevels, named, notOne, placeOf, plainLabel } from '../menu-labels';
import { clickElement, persist, withNode } from '../steps';
import { resolveWindow, type WindowTarget } from '../targets';
import { argumentsOf, defineTool, deliveryArgument, windowArguments } from '../tool';
import { gapIn, readTree, wholeTree } from '../trees';

const openMs = 2000;
/** Chromium ignores a click on a menu's button for 100 ms after that menu has closed, which itself takes a moment. */
const [deafMs, closingMs] = [120, 500];
const lastTrips = new WeakMap<App, number>();
const menuButton = /menu|menü|hamburger|more (options|actions)|^(more|options|customi[sz]e.*)$/i;

export function isItem({ role, alias }: AxNode): boolean {
  return role.startsWith('menuitem') || alias === 'menuitem';
}

function inPopup({ surface }: AxNode): boolean {
  return surface?.kind === 'popup';
}

/** Its submenu has opened under the pointer. A click might close that, or land on it. */
function isOpen(item: AxNode): boolean {
  return inPopup(item) && item.states.expanded === true;
}

function inMenuBar(node: AxNode): boolean {
  return !inPopup(node) && ancestorsOf(node).some(({ role }) => role === 'menubar');
}

/** A walk through one window's menus, with real clicks. */
class Trip {
  readonly #call: Call;
  readonly #target: WindowTarget;
  readonly #delivery_mode: DeliveryMode | undefined;
  /** What was on screen before anything was opened. */
  #before = new Set<string>();
  /** The last reading. Each click and each retreat is followed by one. */
  #latest: AxNode[] = [];
  #hasClicked = false;

  constructor(call: Call, target: WindowTarget, delivery_mode: DeliveryMode | undefined) {
    this.#call = call;
    this.#target = target;
    this.#delivery_mode = delivery_mode;
  }

  async follow(path: string[]): Promise<void> {
    let items = await this.#start(path[0]!);
    for (const [index, label] of path.entries()) {
      const matches = named(items, label);
      if (matches.length !== 1) throw notOne(placeOf(path.slice(0, index), 'The window'), label, matches, items);
      const last = index === path.length - 1;
      if (last) await this.#choose(matches[0]!);
      else items = await this.#open(matches[0]!, path[index + 1]!);
    }
  }

  /** Closes whatever the trip has opened, and gives whether nothing is left open. */
  async retreat(): Promise<boolean> {
    const escape = (): Promise<void> => pressAll(this.#call, this.#target, [['Escape']], this.#delivery_mode);
    // A popover may have no items at all.
    const countOpen = async (): Promise<number> =>
      (await this.#appeared(this.#before)).length + (await this.#newPopups());
    for (let levels = 0, ignored = 0; levels < mostLevels && ignored < 3; levels++) {
      const open = await countOpen();
      if (open === 0) {
        // Qt's menu bar keeps the keyboard when its menu is closed so.
        if (
          levels > 0 &&
          (await this.#visible()).some((node) => isItem(node) && inMenuBar(node) && node.states.focused)
        )
          await escape();
        return true;
      }
      await escape();
      if (!(await this.#call.readBack(openMs / 4, async () => (await countOpen()) !== open || undefined))) ignored++;
    }
    return false;
  }

  async #newPopups(): Promise<number> {
    const scene = await this.#call.driver.scene();
    return scene.popupsOf(scene.require(this.#target.window.id)).filter(({ id }) => !this.#target.scene.find(id))
      .length;
  }

  /** The items among which the first label is to be found: of an open menu, the menu bar, or a menu button's menu. */
  async #start(label: string): Promise<AxNode[]> {
    let nodes: AxNode[] = [];
    const tops = (): AxNode[] => nodes.filter((node) => isItem(node) && inMenuBar(node));
    const buttons = (): AxNode[] => nodes.filter(({ role, name }) => role === 'button' && name !== '');
    const openers = (): AxNode[] => [
      ...buttons().filter(({ name }) => menuButton.test(name)),
      ...nodes.filter(({ namelessMenuButton }) => namelessMenuButton),
    ];
    const found = await this.#call.backend.changes.until(this.#call.progress.within(openMs), async () => {
      nodes = await this.#visible();
      const open = nodes.filter((node) => isItem(node) && !inMenuBar(node));
      return (
        [open, tops(), openers()].find((items) => named(items, label).length > 0) ??
        (openers().length > 0 ? [] : undefined)
      );
    });
    this.#before = new Set(nodes.filter((node) => !inPopup(node)).map(({ ref }) => ref));
    // While a menu is open, the bar opens another under the pointer, and the click would close that.
    if (found?.[0] && !inPopup(found[0]) && nodes.some((node) => isItem(node) && inPopup(node))) {
      await this.retreat();
    }
    if (found?.length) return found;
    // Any button may open a menu, if the path starts with its name. One that does not is never clicked on a guess.
    const seen = tops();
    for (const opener of openers().filter(({ states }) => states.enabled)) {
      const items = await this.#open(opener, label);
      if (named(items, label).length > 0) return items;
      seen.push(...(opener.name ? [opener] : []), ...items);
      await this.retreat();
    }
    return named(buttons(), label).some(({ states }) => states.expanded !== undefined || states.checked !== undefined)
      ? buttons()
      : seen;
  }

  /** Clicks an item, and gives the items that this shows. */
  async #open(item: AxNode, next: string): Promise<AxNode[]> {
    const shown = new Set(this.#latest.map(({ ref }) => ref));
    if (isOpen(item)) for (const { ref } of flatten(item.children)) shown.delete(ref);
    await this.#click(item);
    let items: AxNode[] = [];
    let count = -1;
    await this.#call.readBack(openMs, async () => {
      // A sliding submenu repeats its own name at the top, as the way back.
      items = (await this.#appeared(shown)).filter(
        ({ name }) => name !== item.name || plainLabel(next) === plainLabel(name),
      );
      const settled = items.length > 0 && items.length === count;
      count = items.length;
      return named(items, next).length > 0 || settled || undefined;
    });
    return items;
  }

  /** A popover stays open when one of its boxes is checked, and would take the next click. */
  async #choose(item: AxNode): Promise<void> {
    await this.#click(item);
    if (!inPopup(item) && /^(checkbox|radio)$/.test(item.role)) await this.retreat();
  }

  async #click(node: AxNode): Promise<void> {
    const hasJustClosed = performance.now() - (lastTrips.get(this.#target.app) ?? -Infinity) < closingMs;
    if (!this.#hasClicked && hasJustClosed && node.role === 'button') await this.#call.progress.pause(deafMs);
    this.#hasClicked = true;
    let tries = 0;
    await persist(this.#call, async () => {
      // An item can be in the tree before its popup is on screen, and must then be placed anew.
      const now = tries++ === 0 ? node : (await this.#visible()).find(({ ref }) => ref === node.ref);
      if (!isOpen(now ?? node))
        await clickElement(this.#call, withNode(this.#target, now ?? node), this.#delivery_mode);
    });
  }

  /** The items that are on screen and not among `known`. A GTK 3 popover's are plain buttons. */
  async #appeared(known: Set<string>): Promise<AxNode[]> {
    const fresh = (await this.#visible()).filter(({ ref, name }) => !known.has(ref) && name !== '');
    const items = fresh.filter(isItem);
    return items.length > 0 ? items : fresh.filter(({ role }) => /^(button|checkbox|radio)$/.test(role));
  }

  async #visible(): Promise<AxNode[]> {
    const { app, window } = this.#target;
    const options = { ...wholeTree, items: false };
    const reading = await readTree(
      this.#call,
      app,
      (scene) => [scene.require(window.id), ...scene.popupsOf(scene.require(window.id))],
      options,
    );
    const gap = reading.roots.length === 0 && gapIn(reading);
    if (gap) throw new Refusal('unsupported', `The menus cannot be read: ${gap}.`);
    return (this.#latest = flatten(reading.roots));
  }
}

export const menuTools = {
  invoke_menu: defineTool({
    kind: 'action',
    description:
      'Clicks through a menu bar, a menu button or an open context menu to an item. If there is none, it closes what it opened.',
    input: argumentsOf({
      ...windowArguments,
      ...deliveryArgument,
      path: z.array(z.string().min(1)).min(1).max(mostLevels),
    }),
    output: actionResult,
    async run(call, args) {
      const target = await resolveWindow(call, args);
      assertNotBlocked(target.scene, target);
      const trip = new Trip(call, target, args.delivery_mode);
      try {
        await trip.follow(args.path);
      } catch (error) {
        if (!isRefusal(error) || call.outcome.sent === 'unknown' || error.code === 'aborted') throw error;
        const opened = call.outcome.sent;
        // With its menus closed again the app is as it was, and no item has been chosen.
        if (opened && (await trip.retreat())) call.outcome.sent = false;
        throw new Refusal(error.code, error.message, {
          ...error.details,
          final: opened || error.code === 'option_not_found',
        });
      } finally {
        lastTrips.set(target.app, performance.now());
      }
      return call.done();
    },
  }),
};
