import { rmSync } from 'node:fs';
import { expect } from 'deskwright';
import { PNG } from 'pngjs';
import { fixtureApps } from '#src/runner/cells/fixture-apps';
import { inChromium } from '../support/browser';
import { cli, test as base } from '../support/inner-run';
import { decode } from '../support/pictures';
import { gtkScript } from '../support/scripted-apps';
import { openLive } from './support';

const test = base.extend({
  /**
   * Starts codegen, and gives a person at its page. They know where things are from a second copy of the app, on
   * the test's own desktop, and act only once the live picture shows the same there.
   */
  record: ({ desktop, inner, page }, use) =>
    use(async ([command, ...args]) => {
      const codegen = inner.spawn(
        process.execPath,
        [cli, 'codegen', '--output', 'made.spec.ts', '--', command, ...args],
        { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } },
      );
      const [app, toPage] = await Promise.all([
        desktop.launch(command, { args, cwd: desktop.home }),
        openLive(page, codegen),
      ]);
      /** Polls whether the live picture is, at the corner of `box`, what `picture` gives. */
      function live(box, picture, what) {
        const alike = async () => {
          const { data, width, height } = await picture();
          const seen = await page
            .locator('canvas')
            .evaluate(
              (canvas, area) =>
                [...canvas.getContext('2d').getImageData(...area).data].filter((_, index) => index % 4 === 1),
              [box.x, box.y, width, height],
            );
          return seen.filter((green, index) => Math.abs(green - data[index * 4 + 1]) > 60).length < seen.length * 0.004;
        };
        return expect.poll(alike, { message: `the live picture shows ${what}`, intervals: [30], timeout: 15_000 });
      }
      const sees = (...args) => live(...args).toBe(true);
      const notice = async (locator) =>
        sees(await locator.boundingBox(), async () => decode(await locator.screenshot()), locator);
      async function pointAt(locator, looks = true) {
        await locator.hover();
        const box = await locator.boundingBox();
        await page.mouse.move(
          ...(await toPage({ x: box.x + Math.floor(box.width / 2), y: box.y + Math.floor(box.height / 2) })),
        );
        if (looks) await notice(locator);
      }
      const press = () => page.mouse.down().then(() => page.mouse.up());
      return {
        app,
        notice,
        pointAt,
        async click(locator, looks) {
          await pointAt(locator, looks);
          await Promise.all([press(), locator.click()]);
        },
        /** Clicks, and has left for `next` by the time that the app gets the press. */
        async clickInPassing(locator, next) {
          const away = await toPage(await next.boundingBox());
          await pointAt(locator);
          await Promise.all([page.mouse.down(), page.mouse.up(), page.mouse.move(...away), locator.click()]);
        },
        /** Types a name into a save dialog, and closes that by `button`. */
        async saveBy(button) {
          const box = await button.boundingBox();
          const greyed = (await button.isDisabled()) && decode(await button.screenshot());
          if (greyed) await sees(box, () => greyed, `${button} greyed`);
          await this.press('Control+a');
          // No file's name starts so. A list of completions would take the next click.
          await this.type('zz.txt');
          // GTK enables the button some time after the last key.
          if (greyed) await live(box, () => greyed, `${button} greyed`).toBe(false);
          await this.click(button);
          await expect(button).toBeHidden();
          // A dialog's empty parts look like an editor's, so only its button's place shows that it has gone.
          const behind = async () => {
            const part = new PNG({ width: box.width, height: box.height });
            PNG.bitblt(decode(await desktop.screenshot()), part, box.x, box.y, box.width, box.height, 0, 0);
            return part;
          };
          await sees(box, behind, `what was behind ${button}`);
        },
        type: (text) => Promise.all([page.keyboard.type(text), app.keyboard.type(text)]),
        press: (key) => Promise.all([page.keyboard.press(key), app.keyboard.press(key)]),
        async assert(check, locator) {
          await pointAt(locator);
          await page.getByRole('button', { name: `Assert ${check}` }).press('Enter');
          const asserts = async () =>
            (await page.getByRole('group', { name: 'Test' }).innerText()).split('await expect').length;
          const before = await asserts();
          await press();
          await expect.poll(asserts).toBe(before + 1);
          await page.locator('canvas').focus();
        },
        /** Runs the written test as it is, and gives its steps. */
        async finish(env) {
          await page.getByRole('button', { name: 'Finish' }).click();
          expect(await codegen.done).toMatchObject({ code: 0 });
          // What the person saved must not be in the replay's way.
          rmSync(inner.path('zz.txt'), { force: true });
          const code = inner.read('made.spec.ts');
          const { tests, output } = await inner.run({}, { env });
          expect(
            tests.map(({ status }) => status),
            `${code}\n${output}`,
          ).toEqual(['passed']);
          return [...code.matchAll(/^ {2}await (.*);$/gm)].map(([, step]) => step);
        },
      };
    }),
});
test.use({ ...inChromium, screenshot: 'only-on-failure', viewport: { width: 2000, height: 1000 } });
test.setTimeout(120_000);

for (const toolkit of ['gtk3', 'qt', 'electron', 'gtk4']) {
  test(`${toolkit}: a person's work becomes a test that passes unedited`, { tag: '@full' }, async ({ record }) => {
    const person = await record(fixtureApps[toolkit].command());
    const { app } = person;
    const named = (role, name) => app.getByRole(role, { name, exact: true });
    const inMenu = (name) => app.getByRole('menuitem', { name }).or(named('button', name)).last();
    await person.click(named('button', 'Click target'));
    await person.click(named('textbox', 'Name'));
    await person.type(`O'Hara <b>"x"\\y`);
    await person.press('Backspace');
    await person.click(app.getByLabel('Password'));
    await person.type('hunter2');
    await person.click(named('checkbox', 'Subscribe'));
    await person.click(named('radio', 'Large').or(named('checkbox', 'Large')));
    await person.click(app.getByRole('combobox'));
    await person.click(app.getByText('Option 3', { exact: true }));
    await person.click(inMenu('File'));
    await person.notice(inMenu('Save As'));
    // A click would close GTK 4's submenu, if that has opened under the pointer. Once open, a submenu lies over the
    // edge of its item in the live picture, and not in the item's own.
    await person.pointAt(inMenu('More'), false);
    await person.notice(inMenu('Deep item'));
    await person.click(inMenu('Deep item'));
    await person.click(inMenu('File'));
    await person.click(inMenu('Save As'));
    const save = app.window({ title: 'Save As' }).getByRole('button', { name: 'Save' });
    await person.pointAt(app.window({ title: 'Save As' }).getByRole('button', { name: 'Cancel' }));
    await person.saveBy(save);
    await person.assert('value', named('textbox', 'Name'));
    await person.assert('value', named('checkbox', 'Subscribe'));
    await person.assert('visible', named('button', 'Insert'));

    expect(await person.finish({ PASSWORD: 'other' })).toEqual([
      "app.getByRole('button', { name: 'Click target' }).click()",
      String.raw`app.getByRole('textbox', { name: 'Name' }).fill('O\'Hara <b>"x"\\')`,
      "app.getByRole('textbox', { name: 'Password' }).fill(desktop.secret(process.env.PASSWORD ?? ''))",
      "app.getByRole('checkbox', { name: 'Subscribe' }).check()",
      expect.stringContaining("{ name: 'Large' }).check()"),
      expect.stringMatching(/'Choice'.*\.selectOption\('Option 3'\)$/),
      "app.menu('File', 'More', 'Deep item')",
      "app.menu('File', 'Save As…')",
      expect.stringMatching(/^app\.chooseFile\(.*\/zz\.txt'\)$/),
      String.raw`expect(app.getByRole('textbox', { name: 'Name' })).toHaveValue('O\'Hara <b>"x"\\')`,
      "expect(app.getByRole('checkbox', { name: 'Subscribe' })).toBeChecked()",
      "expect(app.getByRole('button', { name: 'Insert' })).toBeVisible()",
    ]);
  });
}

test('a click is recorded where it was made, though the pointer has moved on', { tag: '@full' }, async ({ record }) => {
  const person = await record(fixtureApps.gtk4.command());
  const [target, box] = [person.app.getByRole('button', { name: 'Click target' }), person.app.getByLabel('Subscribe')];
  await person.clickInPassing(target, box);
  await person.clickInPassing(box, target);
  await person.assert('value', box);
  expect(await person.finish()).toEqual([
    "app.getByRole('button', { name: 'Click target' }).click()",
    "app.getByRole('checkbox', { name: 'Subscribe' }).check()",
    "expect(app.getByRole('checkbox', { name: 'Subscribe' })).toBeChecked()",
  ]);
});

test('what a GTK 4 entry hides is not written into the test', { tag: '@full' }, async ({ record }) => {
  const body = 'content = Gtk.Box(); content.append(Gtk.Entry()); content.append(Gtk.Entry(visibility=False))';
  const person = await record(['/usr/bin/python3', '-c', gtkScript(4, body)]);
  const [user, password] = [person.app.getByRole('textbox').first(), person.app.getByRole('textbox').last()];
  await person.click(password);
  await person.type('hunter2');
  await person.click(user);
  await person.type('ada');
  expect(await person.finish({ PASSWORD: 'other' })).toEqual([
    expect.stringContaining('.fill(desktop.secret(process.env.'),
    expect.stringContaining(".fill('ada')"),
  ]);
});

test('a sum in a real calculator is recorded press by press', { tag: '@full' }, async ({ record }) => {
  const person = await record(['gnome-calculator']);
  // The keys never move, and all but the digits have a tooltip, which only the live picture shows.
  for (const name of '112×(3+4)=')
    await person.click(person.app.getByRole('button', { name, exact: true }), /\d/.test(name));
  await person.assert('value', person.app.getByRole('textbox').first());
  expect((await person.finish()).at(-1)).toContain("toHaveValue('784')");
});

for (const editor of ['mousepad', 'featherpad']) {
  test(`typing, a dialog and saving in ${editor} are recorded`, { tag: '@full' }, async ({ record }) => {
    const person = await record([editor]);
    const { app } = person;
    await person.click(app.getByRole('textbox').first());
    await person.type('one two');
    await person.press('Enter');
    await person.type('three');
    await person.click(app.getByRole('menuitem', { name: 'Help', exact: true }));
    await person.click(app.getByRole('menuitem', { name: 'About' }));
    await person.pointAt(
      app
        .window({ title: 'About' })
        .getByText(/GPL|License/)
        .first(),
    );
    await person.press('Escape');
    await person.click(app.getByRole('menuitem', { name: 'File', exact: true }));
    await person.click(app.getByRole('menuitem', { name: 'Save As' }).first());
    await person.pointAt(app.getByRole('button', { name: 'Cancel' }));
    await person.saveBy(app.getByRole('dialog').getByRole('button', { name: 'Save' }));
    await person.assert('value', app.getByRole('textbox').first());

    expect(await person.finish()).toEqual([
      expect.stringContaining(String.raw`.fill('one two\nthree')`),
      "app.menu('Help', 'About')",
      "app.keyboard.press('Escape')",
      expect.stringMatching(/About.*toBeHidden/),
      expect.stringContaining("app.menu('File', 'Save As"),
      expect.stringMatching(/^app\.chooseFile\(.*\/zz\.txt'\)$/),
      expect.stringContaining('toHaveValue'),
    ]);
  });
}
