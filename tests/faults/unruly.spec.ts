import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { test } from '../support/inner-run';
import { runOn } from '../support/person';

const unruly = (desktop, kind) => desktop.launch('/usr/bin/python3', { args: [join(__dirname, 'unruly.py'), kind] });
const tk = (desktop, script) =>
  desktop.launch('/usr/bin/python3', { args: ['-c', `import tkinter as t; r = t.Tk()\n${script}\nr.mainloop()`] });

for (const kind of ['cycle', 'storm']) {
  test(`a tree with a ${kind} is read, and proves both presence and absence`, async ({ desktop }) => {
    const app = await unruly(desktop, kind);
    await expect(app.getByRole('button', { name: 'Here' })).toBeVisible();
    await expect(app.getByRole('button', { name: 'Nowhere' })).toBeHidden();
    await expect(expect(app.getByRole('checkbox')).toBeVisible({ timeout: 500 })).rejects.toThrow('toBeVisible');
  });
}

test('an app that is on the bus under two names is read through the one that has its window', async ({ desktop }) => {
  const app = await unruly(desktop, 'twice');
  await expect(app.getByRole('button')).toHaveText(['Here']);
});

test('absurd bounds and a value that is no number are left out, and never clicked', async ({ desktop, driver }) => {
  const { pid } = await unruly(desktop, 'wild');
  const { elements } = await driver.findElements({ pid, role: 'button', read: ['bounds', 'value'] });
  expect(elements).toHaveLength(1);
  const [{ frame, value, element_token }] = elements;
  expect({ frame, value }).toEqual({});
  await expect(driver.click({ element_token })).rejects.toMatchObject({ code: 'element_not_visible', sent: false });
});

test('a tree of 10,000 levels is cut at its limit, and proves no absence', async ({ desktop, driver }) => {
  const app = await unruly(desktop, 'deep');
  const { incomplete } = await driver.findElements({ pid: app.pid, role: 'checkbox', timeout_ms: 25_000 });
  expect(incomplete).toContain('limit on depth');
  // Whether the limit on depth or the assertion's time comes first is up to the machine.
  await expect(expect(app.getByRole('checkbox')).toBeHidden({ timeout: 100 })).rejects.toThrow('tree was cut short');
});

test('a million children are refused at a limit, under a cap on memory', { tag: '@full' }, async ({ inner }) => {
  test.setTimeout(120_000);
  const source = `test('reads', async ({ desktop }) => {
    const app = await desktop.launch('/usr/bin/python3', { args: [${JSON.stringify(join(__dirname, 'unruly.py'))}, 'wide'] });
    await expect(expect(app.getByRole('checkbox')).toBeHidden({ timeout: 8000 })).rejects.toThrow('limit on');
    console.log('peak', process.resourceUsage().maxRSS >> 10);
  });`;
  const { code, output } = await inner.run(source, { config: { timeout: 100_000 } });
  expect(code, output).toBe(0);
  expect(Number(/peak (\d+)/.exec(output)[1]), 'MB').toBeLessThan(900);
});

test('a window that never stops moving is clicked truly, or not at all', async ({ desktop }) => {
  const app = await tk(
    desktop,
    `t.Button(text='Run', command=lambda: print('clicked', flush=True)).pack(fill='both', expand=True)
r.bind('<F5>', lambda event: print('end', flush=True))
def move(step=0):
    r.geometry(f'300x200+{100 + step % 50}+100')
    r.after(8, move, step + 1)
move()`,
  );
  let sent = 0;
  for (let round = 0; round < 3; round++) {
    await app
      .getByRole('button')
      .click({ timeout: 600 })
      .then(
        () => sent++,
        ({ name }) => expect(name).toBe('TimeoutError'),
      );
  }
  await app.keyboard.press('F5');
  await expect.poll(() => app.stdout()).toBe(`${'clicked\n'.repeat(sent)}end\n`);
});

test('of 100 MB of output, the start and the end are kept', { tag: '@full' }, async ({ inner }) => {
  const source = `test('talks', async ({ desktop }) => {
    const app = await desktop.launch('sh', { args: ['-c', 'echo first; yes line | head -c 100000000; echo last'], waitForWindow: false });
    await app.waitForExit();
    expect(/^first\\n[^]*bytes left out[^]*last\\n$/.test(app.stdout())).toBe(true);
  });
  test('after', () => console.log('peak', process.resourceUsage().maxRSS >> 10));`;
  const { code, output, tests } = await inner.run(source, {
    config: { reporter: [['list'], ['deskwright/reporter']] },
  });
  expect(code, output).toBe(0);
  expect(statSync(tests[0].attachments.find(({ name }) => name.endsWith('stdout.txt')).path).size).toBeLessThan(
    17 * 2 ** 20,
  );
  expect(Number(/peak (\d+)/.exec(output)[1]), 'MB').toBeLessThan(500);
});

test('a title that is not UTF-8 is read, with its bad bytes marked', async ({ desktop }) => {
  const app = await desktop.launch('xlogo');
  const { id } = app.window();
  await runOn(desktop, 'sh', '-c', `xprop -id ${id} -f WM_NAME 8s -set WM_NAME "$(printf 'caf\\351')"`);
  await expect(app.window()).toHaveTitle('café');
  const broken = `import ctypes as c
x = c.CDLL('libX11.so.6'); x.XOpenDisplay.restype = c.c_void_p; d = c.c_void_p(x.XOpenDisplay(None))
x.XChangeProperty(d, ${id}, x.XInternAtom(d, b'_NET_WM_NAME', 0), x.XInternAtom(d, b'UTF8_STRING', 0), 8, 0, b'a\\xff\\xc3b', 4); x.XSync(d, 0)`;
  await runOn(desktop, '/usr/bin/python3', '-c', broken);
  await expect(app.window()).toHaveTitle('a\ufffd\ufffdb');
});
