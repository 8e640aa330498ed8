import { createServer } from 'node:http';
import { expect, test } from 'deskwright';

const form = `<!doctype html><meta charset="utf-8"><title>Sign up</title>
<form action="/done">
  <p><label>Full name <input name="name"></label>
  <p><input name="city" placeholder="City">
  <p><label>Plan <select name="plan"><option>Free<option>Team<option>Company</select></label>
  <p><label><input type="checkbox" name="terms"> I agree</label>
  <p style="margin-top: 150vh"><button id="send">Sign up</button>
</form>`;

test('sends a form from Chromium', async ({ desktop }) => {
  const received = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    if (url.pathname === '/done') received.push(Object.fromEntries(url.searchParams));
    response.setHeader('content-type', 'text/html');
    response.end(url.pathname === '/done' ? '<title>Welcome</title><h1>Thank you</h1>' : form);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

  try {
    const browser = await desktop.launch('chromium', { args: [`--app=http://127.0.0.1:${server.address().port}/`] });
    await browser.getByLabel('Full name').fill('Zoë Łukasz 山田');
    await browser.getByPlaceholder('City').pressSequentially('São Paulo');
    await browser.getByLabel('Plan').selectOption('Team');
    await browser.getByRole('checkbox', { name: 'I agree' }).check();
    await browser.getByTestId('send').click();

    await expect(browser.getByRole('heading')).toHaveText('Thank you');
    expect(received).toEqual([{ name: 'Zoë Łukasz 山田', city: 'São Paulo', plan: 'Team', terms: 'on' }]);
  } finally {
    server.close().closeAllConnections();
  }
});
