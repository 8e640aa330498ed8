import { expect, test } from 'deskwright';
import { launchFixture } from '../support/fixture-apps';
import { showPage } from '../support/page';

test('chains, filters and combines as Playwright does', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<h1>Shop</h1><h2>Fr<b>uit</b> stall</h2>
    <ul><li>Apple <button>Add</button><li>Pear <button disabled>Add</button><li id="plum">Pl\u200fu\u0308m <a href="#">More</a></ul>
    <p hidden>Secret<p><input type="search" aria-label="Find" value=" two  spaces "><input type="checkbox" checked>`,
  );
  const items = app.getByRole('listitem');
  await expect(items).toHaveText([/Apple Add/, /Pear Add/, /Plüm More/]);
  await expect(items).toContainText(['Apple', 'More']);
  await expect(items.filter({ hasText: 'pear' }).getByRole('button')).toBeDisabled();
  await expect(items.filter({ has: app.getByRole('link') })).toHaveAttribute('id', 'plum');
  await expect(items.filter({ hasNot: app.getByRole('link'), hasNotText: /Apple/ })).toContainText('Pear');
  await expect(app.getByRole('button').and(app.getByRole('button', { disabled: false }))).toHaveCount(1);
  await expect(app.getByRole('link').or(app.getByRole('heading'))).toHaveText(['Shop', 'Fruit stall', 'More']);
  await expect(app.getByRole('heading', { level: 2 })).toHaveText('fruit stall', { ignoreCase: true });
  await expect(app.getByText('Fruit stall', { exact: true })).toHaveAttribute('role', 'heading');
  await expect(app.getByText('Plüm')).toBeVisible();
  await expect(app.getByText('Secret')).toBeHidden();
  await expect(app.getByRole('searchbox', { name: 'Find' })).toHaveValue(' two  spaces ');
  await expect(app.getByRole('checkbox', { checked: true })).toBeChecked();
  await expect(app.getByTestId('plum').getByText('More')).not.toBeFocused();
  expect(await Promise.all((await app.getByRole('button').all()).map((button) => button.isEnabled()))).toEqual([
    true,
    false,
  ]);
  expect(await items.last().getByRole('link').textContent()).toBe('More');
  await expect(app.getByRole('button').click()).rejects.toThrow(
    /strict mode violation: getByRole\('button'\) resolved to 2 elements/,
  );
  await expect(expect(app.getByRole('slider')).not.toBeEnabled({ timeout: 100 })).rejects.toThrow(/not found/);
});

test('takes an untied label that is directly beside or above a field, and only that', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<table><tr><td>Host:<td><input id="host"><td>Port:<td><input id="port"></table>
    <div>Comment</div><div><textarea id="comment"></textarea></div>
    <p>Lonely<p style="margin-bottom: 80px"><button>Between</button> <input id="far">
    <div style="width: 400px">Range of the values that are to be accepted</div><div><input size="5"> <input size="5"></div>`,
  );
  for (const [label, id] of [
    ['Host', 'host'],
    ['Port', 'port'],
    ['Comment', 'comment'],
  ]) {
    await expect(app.getByLabel(label, { exact: true })).toHaveAttribute('id', id);
  }
  await expect(app.getByLabel('Lonely')).toHaveCount(0);
  await expect(app.getByLabel('Range').fill('1')).rejects.toThrow(/resolved to 2 elements/);
});

test('waits for an element to appear, be enabled, come to rest and be uncovered', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<div id="veil" style="position: fixed; inset: 0; z-index: 9; background: #0003"></div><p id="log">none</p>
    <script>
      const button = Object.assign(document.createElement('button'), { textContent: 'Go', disabled: true });
      const steps = [
        () => document.body.append(button),
        () => (button.disabled = false),
        () => (button.animate({ translate: ['0', '600px'] }, { duration: 900, fill: 'forwards' }), veil.remove()),
      ];
      steps.forEach((step, index) => setTimeout(step, 300 * (index + 1)));
      document.onclick = ({ target }) => (log.textContent = target === button ? 'hit, ' + button.getAnimations()[0].playState : 'missed');
    </script>`,
  );
  await app.getByRole('button', { name: 'Go' }).click();
  await expect(app.getByTestId('log')).toHaveText('hit, finished');
});

test('chooses several options of a list', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<select multiple size="3" onchange="log.textContent = [...selectedOptions].map((o) => o.text)">
    <option>a<option>b<option>c<option>d<option>e</select><p id="log">none`,
  );
  await app.getByRole('listbox').selectOption(['b', { index: 4 }]);
  await expect(app.getByTestId('log')).toHaveText('b,e');
});

test('says so when a field does not keep what it was given', async ({ desktop }) => {
  const app = await showPage(desktop, '<input aria-label="Code" maxlength="3"><input aria-label="Fixed" readonly>');
  await expect(app.getByLabel('Code').fill('12345', { timeout: 3000 })).rejects.toMatchObject({
    code: 'value_mismatch',
    sent: true,
    message: expect.stringContaining('"123"'),
  });
  await expect(app.getByLabel('Fixed').fill('x', { timeout: 300 })).rejects.toMatchObject({
    code: 'element_not_editable',
  });
});

test('an unknown role, key or option lists the valid ones, at once', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  expect(() => app.getByRole('push button')).toThrow(/"push button" is not one of: .*button/);
  expect(() => app.getByRole('button', { label: 'OK' })).toThrow(/Unknown "label". Valid: .*name/);
  await expect(app.getByText('Never there').press('Entre')).rejects.toThrow(/Unknown key "Entre".*Enter/);
  await expect(app.getByText('Never there').click({ timout: 1 })).rejects.toThrow(/Unknown "timout". Valid: timeout/);
  await expect(desktop.launch('mousepad', { arguments: [] })).rejects.toThrow(/Unknown "arguments". Valid: .*args/);
});
