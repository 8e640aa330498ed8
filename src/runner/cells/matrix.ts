// Every action on every fixture app, by token and by pixel, in the background and the foreground.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DesktopSettings } from '../../contract/desktop';
import type { Rect } from '../../contract/geometry';
import type { CellFacts } from '../../contract/run';
import { expect } from '../expect';
import type { CellBody, CellContext } from './cell';
import { type CellDeclaration, factsOf } from './declaration';
import type { FixtureName } from './fixture-apps';

const text = 'Hi <b> żółw 日本語';
const soon = { intervals: [20] };

async function chooseOption({ driver, target, journal }: CellContext): Promise<void> {
  const combo = await target('combo');
  if ('element_token' in combo) {
    await driver.setValue({ ...combo, value: 'Option 2' });
  } else {
    const { pid, window_id, delivery_mode } = combo;
    await driver.click(combo);
    await expect(journal).toHaveState({ combo_open: true });
    for (const key of ['ArrowDown', 'Enter']) await driver.pressKey({ pid, window_id, delivery_mode, key });
  }
  await expect(journal).toHaveState({ combo: 'Option 2', combo_changes: 1 });
}

async function moveSlider({ driver, target, journal }: CellContext): Promise<void> {
  const slider = await target('slider');
  if ('element_token' in slider) {
    await driver.setValue({ ...slider, value: 37 });
    return expect(journal).toHaveState({ slider: 37 });
  }
  // From the handle, which starts at the left end, to the right end.
  const { x: _middle, y, ...window } = slider;
  const { x, width } = (journal.state().layout as Record<string, Rect>).slider!;
  await driver.drag({ ...window, from_x: x + 10, from_y: y, to_x: x + width + 20, to_y: y });
  await expect(journal).toHaveState({ slider: 100 });
}

async function dragAndDrop({ driver, target, journal }: CellContext): Promise<void> {
  const [from, to] = [await target('drag-source'), await target('drop-target')];
  const { pid, window_id, delivery_mode } = from;
  const start = 'element_token' in from ? { element_token: from.element_token } : { from_x: from.x, from_y: from.y };
  const end = 'element_token' in to ? { to_element_token: to.element_token } : { to_x: to.x, to_y: to.y };
  await driver.drag({ pid, window_id, delivery_mode, ...start, ...end });
  await expect(journal).toHaveState({ drops: 1, dropped: /^from / });
}

const actions = {
  async 'left-click'({ driver, target, journal }) {
    const { route } = await driver.click(await target('click-target'));
    // A driver may fire the button's action, and then there is no press.
    const press = route === 'accessibility' ? {} : { last_action: 'left_click', presses: 1 };
    await expect(journal).toHaveState({ ...press, activations: 1 });
  },
  async 'right-click'({ driver, target, journal }) {
    await driver.rightClick(await target('click-target'));
    await expect(journal).toHaveState({ last_action: 'right_click', presses: 1 });
  },
  async 'double-click'({ driver, target, journal }) {
    await driver.doubleClick(await target('click-target'));
    await expect(journal).toHaveState({ last_action: 'double_click', presses: 2 });
  },
  async 'type-text'({ driver, target, journal }) {
    await driver.typeText({ ...(await target('text-field')), text });
    await expect(journal).toHaveState({ text });
  },
  async 'press-key'({ driver, target, journal }) {
    await driver.pressKey({ ...(await target('text-field')), key: 'F5' });
    await expect(journal).toHaveState({ key: 'F5', keys_down: [] });
  },
  async hotkey({ driver, target, journal }) {
    await driver.hotkey({ ...(await target('text-field')), keys: ['Control', 'Shift', 'k'] });
    await expect(journal).toHaveState({ hotkeys: 1, keys_down: [] });
  },
  async 'type-submit'({ driver, target, journal }) {
    const field = await target('text-field');
    const { pid, window_id, delivery_mode } = field;
    await driver.typeText({ ...field, text: 'sent in' });
    await driver.pressKey({ pid, window_id, delivery_mode, key: 'Return' });
    await expect(journal).toHaveState({ submitted: 'sent in', submits: 1 });
  },
  async scroll({ driver, target, journal }) {
    await driver.scroll({ ...(await target('inner-pane')), direction: 'down' });
    await expect.poll(() => Number(journal.state().inner_y ?? 0), soon).toBeGreaterThan(0);
    expect(journal.state().outer_y ?? 0).toBe(0);
  },
  drag: dragAndDrop,
  async 'child-window'({ driver, target, journal, app }) {
    await driver.click(await target('child-button'));
    await expect(journal).toHaveState({ child: 'open' });
    const titles = async (): Promise<string[]> =>
      (await driver.listWindows({ pid: app.pid })).windows.map(({ title }) => title);
    await expect.poll(titles, soon).toContain('Child window');
  },
  async 'editor-save'({ driver, target, journal, desktop }) {
    await driver.typeText({ ...(await target('editor')), text: 'one\ntwo' });
    await driver.click(await target('save-button'));
    await expect(journal).toHaveState({ saves: 1 });
    expect(readFileSync(join(desktop.home, 'fixture-editor.txt'), 'utf8')).toBe('one\ntwo');
  },
  combo: chooseOption,
  slider: moveSlider,
} satisfies Record<string, CellBody>;

const apps: FixtureName[] = ['electron', 'webkit', 'gtk3', 'gtk4', 'qt', 'tk'];

export interface MatrixCell {
  facts: CellFacts;
  declaration: Omit<CellDeclaration, 'app'> & { app: FixtureName };
  body: CellBody;
  /** It is of the set that `deskwright verify` runs by default. */
  short: boolean;
}

/** What `deskwright verify` runs by default. These go over MCP, unless the option `driver` is set. */
const shortSet = new Set([
  'linux-electron-left-click-ax-background',
  'linux-electron-type-text-ax-background',
  'linux-electron-left-click-px-foreground',
  'linux-gtk3-left-click-ax-background',
  'linux-gtk3-type-submit-px-background',
  'linux-gtk3-drag-ax-foreground',
]);

/** Shows that tokens are bound, before `body` acts: neither refused click may reach the app. */
function afterRefusedTokens(body: CellBody): CellBody {
  return async (context) => {
    const { driver, app, journal } = context;
    const tokenOfButton = async (): Promise<string> => {
      const { elements } = await driver.getWindowState({ pid: app.pid, include_screenshot: false });
      return elements.find(({ role, label }) => role === 'button' && label === 'OK')!.element_token;
    };
    const [stale, fresh] = [await tokenOfButton(), await tokenOfButton()];
    await expect(driver.click({ element_token: stale })).rejects.toMatchObject({ code: 'stale_token', sent: false });
    const elsewhere = driver.click({ element_token: fresh, window_id: app.window().id + 1 });
    await expect(elsewhere).rejects.toMatchObject({ code: 'token_mismatch', sent: false });
    await body(context);
    expect(journal.state().ok_clicks).toBeUndefined();
  };
}

function cellsOf(declaration: MatrixCell['declaration'], body: CellBody): MatrixCell[] {
  const facts = factsOf(declaration);
  if (!shortSet.has(facts.cell_id)) return [{ facts, declaration, body, short: false }];
  const sibling = { ...declaration, variant: 'typed-sdk' };
  return [
    { facts, declaration: { ...declaration, driver: 'mcp' }, body, short: true },
    { facts: factsOf(sibling), declaration: sibling, body: afterRefusedTokens(body), short: true },
  ];
}

/** What accessibility does in the background, by token, where there is no second seat for real input. */
const byAccessibility: Record<string, FixtureName[]> = {
  'left-click': ['electron', 'webkit', 'gtk3', 'gtk4', 'qt'],
  'child-window': ['electron', 'webkit', 'gtk3', 'gtk4', 'qt'],
  slider: ['electron', 'webkit', 'gtk3', 'gtk4', 'qt'],
  combo: ['electron', 'gtk3'],
};

/** Only a private X11 desktop has a second seat. On the others, background cells that need one must be refused. */
export function matrixOn(kind: DesktopSettings['desktopKind']): MatrixCell[] {
  return apps.flatMap((app) =>
    Object.entries(actions).flatMap(([action, body]) =>
      (['ax', 'px'] as const).flatMap((targeting) =>
        (['background', 'foreground'] as const).flatMap((delivery) => {
          const goes =
            kind === 'x11' ||
            delivery === 'foreground' ||
            (targeting === 'ax' && byAccessibility[action]?.includes(app));
          const expected: CellFacts['expected'] = goes ? 'delivered' : { refused: ['background_unavailable'] };
          return cellsOf({ app, action, targeting, delivery, expected }, body);
        }),
      ),
    ),
  );
}

export const matrix = matrixOn('x11');
