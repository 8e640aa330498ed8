import { expect, test } from 'deskwright';
import { launchGtk } from '../support/scripted-apps';

test(
  "what is in a WebKit page's iframe is found and clicked, unless the iframe is hidden",
  { tag: '@full' },
  async ({ desktop }) => {
    const frame = (name, style) =>
      `<iframe style='${style}' srcdoc='<button onclick=top.document.title=this.textContent>${name}</button>'></iframe>`;
    const app = await launchGtk(
      desktop,
      3,
      `gi.require_version("WebKit2", "4.1"); from gi.repository import WebKit2
content = WebKit2.WebView(); content.connect("notify::title", lambda *_: print(content.get_title()))
content.load_html("${frame('Unseen', 'visibility: hidden') + frame('Gone', 'display: none') + frame('Inner', '')}", "file:///")`,
    );
    await app.getByRole('button', { name: 'Inner' }).click();
    await expect.poll(() => app.stdout()).toBe('Inner\n');
    await expect(app.getByRole('button')).toHaveText(['Inner']);
  },
);
