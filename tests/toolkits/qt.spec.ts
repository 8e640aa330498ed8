import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'deskwright';
import { App } from '#native/atspi/app';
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

    test('what a collapsed pane of a splitter holds is hidden', { tag: '@full' }, async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, side, fold = QSplitter(), QWidget(), QPushButton("Fold")
QHBoxLayout(side).addWidget(QPushButton("Aside")); window.addWidget(side); window.addWidget(fold)
fold.clicked.connect(lambda: window.setSizes([0, 1]))`,
      );
      await expect(app.getByRole('button')).toHaveCount(2);
      await app.getByRole('button', { name: 'Fold' }).click();
      await expect(app.getByRole('button')).toHaveText(['Fold']);
    });

    test('an MDI window that was raised covers a later one', { tag: '@full' }, async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window = QMdiArea(); window.resize(500, 400)
def add(name, *place):
    button = QPushButton(name); button.clicked.connect(lambda: print(name)); sub = window.addSubWindow(button); sub.setGeometry(*place); return sub
first, second = add("First", 0, 0, 300, 300), add("Second", 50, 50, 200, 200)
QTimer.singleShot(0, lambda: window.setActiveSubWindow(first))`,
      );
      await expect(app.getByRole('button', { name: 'First' })).toBeFocused();
      await expect(app.getByRole('button', { name: 'Second' }).click({ timeout: 500 })).rejects.toMatchObject({
        code: 'element_obscured',
      });
      await app.getByRole('button', { name: 'First' }).click();
      await expect.poll(() => app.stdout()).toBe('First\n');
    });

    test("reads a status bar's message, skips a hidden tab, and checks a group by its title", async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, tabs, group, inner = QMainWindow(), QTabWidget(), QGroupBox("Extras"), QPushButton("Inner")
QHBoxLayout(group).addWidget(inner); inner.clicked.connect(lambda: print("inner")); group.setCheckable(True)
group.toggled.connect(lambda on: (print(on), window.statusBar().showMessage("Extras are off")))
tabs.addTab(group, "Shown"); tabs.addTab(QLabel(), "Hidden"); tabs.setTabVisible(1, False)
window.setCentralWidget(tabs); window.statusBar().addPermanentWidget(QLabel("UTF-8"))`,
      );
      await expect(app.getByRole('tab')).toHaveText(['Shown']);
      await app.getByRole('checkbox', { name: 'Extras' }).uncheck();
      await expect(app.getByText('Extras are off')).toBeVisible();
      await expect(app.getByRole('status')).toHaveText('Extras are off UTF-8');
      expect(app.stdout()).toBe('False\n');
    });

    test('a disabled tab is not said to be clicked, or enabled', { tag: '@full' }, async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window = QTabWidget(); window.resize(300, 100)
for name in "One", "Two", "Off": window.addTab(QLabel(), name)
window.setTabEnabled(2, False); window.currentChanged.connect(print)`,
      );
      const off = app.getByRole('tab', { name: 'Off' });
      await expect(off.click()).rejects.toThrow('did not take the press');
      await expect(off.isEnabled()).rejects.toThrow('does not say whether it is disabled');
      await app.getByRole('tab', { name: 'Two' }).click();
      await expect(app.getByRole('tab', { name: 'Two' })).toBeEnabled();
      expect(app.stdout()).toBe('1\n');
    });

    test('checks an item of a list, a table and a tree', async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, names, table, tree = QSplitter(), QListWidget(), QTableWidget(1, 1), QTreeWidget()
names.addItem("Listed"); table.setItem(0, 0, QTableWidgetItem("Tabled")); QTreeWidgetItem(tree, ["Treed"]).setCheckState(0, Qt.CheckState.Unchecked)
for item in (names.item(0), table.item(0, 0)): item.setCheckState(Qt.CheckState.Unchecked)
for number, view in enumerate((names, table, tree)): window.addWidget(view); view.itemChanged.connect(lambda *_, number=number: print(number))`,
      );
      for (const name of ['Listed', 'Tabled', 'Treed']) {
        await app.getByText(name).check();
        await expect(app.getByText(name)).toBeChecked();
        await app.getByText(name).uncheck();
      }
      expect(app.stdout()).toBe('0\n0\n1\n1\n2\n2\n');
    });

    test('scrolls to a row of a list that shows one column of several', async ({ desktop }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, model = QListView(), QStandardItemModel()
for row in range(100): model.appendRow([QStandardItem(f"Row {row}"), QStandardItem("other")])
window.setModel(model); window.clicked.connect(lambda index: print(index.row()))`,
      );
      await app.getByText('Row 90').click();
      await expect.poll(() => app.stdout()).toBe('90\n');
    });

    test('a context menu that the very first input opens is found', async ({ desktop }) => {
      const { wake } = App.prototype;
      App.prototype.wake = async function () {
        await delay(500);
        return wake.call(this);
      };
      try {
        const app = await launchQt(desktop, version, 'window = QPlainTextEdit()');
        await app.window().mouse.click(20, 20, { button: 'right' });
        await expect(app.getByRole('menuitem', { name: 'Paste' })).toBeVisible();
      } finally {
        App.prototype.wake = wake;
      }
    });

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
