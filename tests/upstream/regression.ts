import { cell, test } from 'deskwright';
import { plant } from './faults';

const usual = { app: 'gtk3', targeting: 'px', delivery: 'foreground', expected: 'observed', tag: '@full' };

/**
 * Declares a cell for the reports of trycua/cua with these numbers. In the project `planted` it runs against our
 * driver with `fault` in it, and has to fail with an error that matches `symptom`.
 */
export function regression(numbers, { fault, symptom, ...declaration }, body) {
  const upstream =
    numbers.length > 0 ? `trycua/cua${numbers.map((number) => `#${number}`).join(',')}` : 'other engines';
  cell({ ...usual, ...declaration, upstream }, async (context) => {
    const info = test.info();
    if (info.project.name === 'planted') {
      info.annotations.push({ type: 'symptom', description: symptom.source });
      plant(fault, context.desktop.context.session.driver);
    }
    await body(context);
  });
}

/** The arguments that name a target's window. */
export const windowOf = ({ pid, window_id, delivery_mode }) => ({ pid, window_id, delivery_mode });

export const mainWindow = (app) => ({ pid: app.pid, window_id: app.window().id });

export const treeOf = (driver, app, more = {}) =>
  driver.getWindowState({ ...mainWindow(app), include_screenshot: false, ...more });
