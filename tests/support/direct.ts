import { test as base } from 'deskwright';

/** `test`, with `rig`: the layers under `desktop`, for tests that reach the back end or open a second client. */
export const test = base.extend({ rig: ({ _deskwrightRig: rig }, use) => use(rig) });

/** The token of the one element with this role and label, from a new snapshot of the app's one window. */
export async function tokenOf(driver, { pid }, role, label) {
  const { elements } = await driver.getWindowState({ pid, include_screenshot: false });
  const matches = elements.filter((element) => element.role === role && element.label === label);
  test.expect(matches).toHaveLength(1);
  return matches[0].element_token;
}
