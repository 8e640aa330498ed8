import { expect, test } from 'deskwright';
import { launchQt } from '../support/scripted-apps';

for (const version of [5, 6]) {
  test.describe(`Qt ${version}`, () => {
    for (const rows of [0, 3]) {
      test(`clicks the header of a table with ${rows} rows`, async ({ desktop }) => {
        const app = await launchQt(
          desktop,
          version,
          `window = QTableWidget(${rows}, 3); window.setHorizontalHeaderLabels(["Name", "Size", "Id"]); window.hideColumn(2)
window.horizontalHeader().sectionClicked.connect(print)`,
        );
        await expect(app.getByRole('columnheader')).toHaveText(['Name', 'Size']);
        await app.getByRole('columnheader', { name: 'Size' }).click();
        await expect.poll(() => app.stdout()).toBe('1\n');
      });
    }

    test('a dock behind a tab, a view on another page and the list of a closed combo box are hidden', async ({
      desktop,
    }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, pages, names, combo = QMainWindow(), QStackedWidget(), QListWidget(), QComboBox()
names.addItem("Listed"); combo.addItems(["One", "Two"]); pages.addWidget(combo); pages.addWidget(names); window.setCentralWidget(pages)
docks = [QDockWidget(name) for name in ("Log", "Plot")]
for dock in docks:
    dock.setWidget(QPushButton("Clear " + dock.windowTitle())); window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
window.tabifyDockWidget(*docks)`,
      );
      const clear = app.getByRole('button', { name: 'Clear' });
      for (const name of ['Log', 'Plot']) {
        await app.getByRole('tab', { name }).click();
        await expect(app.getByRole('tab', { selected: true })).toHaveText(name);
        await expect(clear).toHaveText([`Clear ${name}`]);
        await expect(app.getByRole('group', { name }).locator(clear)).toBeVisible();
      }
      await expect(app.getByText('Listed')).toBeHidden();
      await expect(app.getByRole('list').or(app.getByRole('option'))).toHaveCount(0);
    });

    test("a dialog's widget inside a window is no dialog, and a tooltip's tags are no part of a name", async ({
      desktop,
    }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, part = QMainWindow(), QDialog(); part.setWindowFlags(Qt.WindowType.Widget); window.setCentralWidget(part)
QToolButton(part).setToolTip("<html><body><p>Save <b>plot</b></p></body></html>")`,
      );
      await expect(app.getByRole('button')).toHaveAccessibleName('Save plot');
      await expect(app.getByRole('dialog')).toHaveCount(0);
    });
  });
}
