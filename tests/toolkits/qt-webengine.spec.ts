import { expect, test } from 'deskwright';

const page = `<select aria-label="Size" onchange="document.title = value"><option>Small<option>Large</select>
<button style="display: none">Gone</button><div style="height: 1200px"></div>
<button onclick="document.title = 'Far'">Far</button>`;

const script = `import sys; from PyQt5.QtWebEngineWidgets import QWebEngineView; from PyQt5.QtWidgets import QApplication
app = QApplication(["page"]); view = QWebEngineView(); view.titleChanged.connect(print)
view.setHtml(sys.argv[1]); view.resize(500, 400); view.show(); app.exec()`;

test('a page of Qt WebEngine is read, also where it is scrolled away', { tag: '@full' }, async ({ desktop }) => {
  const app = await desktop.launch('/usr/bin/python3', { args: ['-u', '-c', script, page] });
  await app.getByRole('combobox', { name: 'Size' }).selectOption('Large');
  await expect(app.getByRole('combobox')).toHaveValue('Large');
  await expect(app.getByRole('button')).toHaveText(['Far']);
  await app.getByRole('button').click();
  await expect.poll(() => app.stdout()).toMatch(/\nLarge\nFar\n$/);
});
