import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';

test('gitk tags an old commit, branches from another, and saves its preferences', async ({ desktop }) => {
  const cwd = `${desktop.home}/project`;
  mkdirSync(cwd);
  const git = (...args) => execFileSync('git', args, { cwd, env: desktop.env, encoding: 'utf8' }).trim();
  git('init', '--quiet');
  git('config', 'user.name', 'Zoë');
  git('config', 'user.email', 'zoe@example.com');
  for (let number = 1; number <= 5; number++) {
    writeFileSync(`${cwd}/notes.txt`, `line ${number}\n`);
    git('add', '.');
    git('commit', '--quiet', `--message=Change ${number}`);
  }

  const app = await desktop.launch('gitk', { cwd });
  const commit = (subject) => app.getByRole('canvas').getByText(subject, { exact: true });
  const dialog = app.getByRole('dialog');
  await expect(app.getByTestId('ctext')).toContainText('+line 5');

  await commit('Change 2').click();
  await expect(app.getByTestId('ctext')).toContainText('+line 2');
  await commit('Change 2').click({ button: 'right' });
  await app.menu('Create tag');
  await dialog.getByLabel('Tag name').fill('v0.2');
  await dialog.getByLabel('Tag message:').fill('Second żółw');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(commit('v0.2')).toBeVisible();

  await commit('Change 4').click({ button: 'right' });
  await app.menu('Create new branch');
  await dialog.getByLabel('Name').fill('topic');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(commit('topic')).toBeVisible();

  await app.menu('Edit', 'Preferences');
  await dialog.getByLabel('Tab spacing').fill('3');
  await dialog.getByRole('checkbox', { name: 'Hide remote refs' }).check();
  await dialog.getByRole('tab', { name: 'Fonts' }).click();
  await expect(dialog.getByRole('button', { name: 'Main font' })).toBeVisible();
  await dialog.getByRole('button', { name: 'OK' }).click();
  await expect(dialog).toBeHidden();
  await app.menu('File', 'Quit');
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });

  expect(git('log', '-1', '--format=%s', 'v0.2')).toBe('Change 2');
  expect(git('tag', '--list', '--format=%(contents:subject)')).toBe('Second żółw');
  expect(git('log', '-1', '--format=%s', 'topic')).toBe('Change 4');
  const preferences = readFileSync(`${desktop.home}/.config/git/gitk`, 'utf8').split('\n');
  expect(preferences).toEqual(expect.arrayContaining(['set tabstop 3', 'set hideremotes 1']));
});
