import { expect } from 'deskwright';
import { fixtureApps } from '#src/runner/cells/fixture-apps';

export { launchFixture } from '#src/runner/cells/fixture-apps';

export const toolkits = Object.keys(fixtureApps);
export const toolkitsWithTree = toolkits;

/** Test details that leave the slower toolkits to the full suite. */
export const lane = (toolkit) => (['gtk3', 'qt', 'tk'].includes(toolkit) ? {} : { tag: '@full' });

/** The middle of a control, from its window's corner, by the app's own word. */
export function middleOf(app, id): [number, number] {
  const { x, y, width, height } = app.journal.state().layout[id];
  return [Math.floor(x + width / 2), Math.floor(y + height / 2)];
}

export const eventsOf = (app, name) => app.journal.events().filter(({ event }) => event === name);

/** Proves that the app has handled all that was sent before: it journals this key only after that. */
export async function drain(app) {
  const before = eventsOf(app, 'key').length;
  await app.keyboard.press('F5');
  await expect.poll(() => eventsOf(app, 'key').length, { intervals: [10] }).toBe(before + 1);
}
