import { writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';

/** `body` fills a window. Gives the app, with `said()`: what it has passed to `say`. */
async function launchQuick(desktop, version, body) {
  const file = `${desktop.home}/main.qml`;
  writeFileSync(
    file,
    `import QtQuick 2.15; import QtQuick.Controls 2.15; import QtQuick.Layouts 1.15
ApplicationWindow { id: window; visible: true; width: 600; height: 400; title: "Quick"
function say(words) { console.warn("said " + words) }
${body} }`,
  );
  const app = await desktop.launch(`/usr/lib/qt${version}/bin/qml`, { args: [file] });
  return {
    app,
    said: () => app.stderr().match(/(?<=said ).*/g) ?? [],
    button: (name) => app.getByRole('button', { name, exact: true }),
  };
}

const button = (name, more = '') => `Button { text: "${name}"; onClicked: say(text); ${more} }`;

for (const version of [5, 6]) {
  test.describe(`Qt Quick ${version}`, { tag: '@full' }, () => {
    test('a click that would not reach its button fails, and clicks nothing else', async ({ desktop }) => {
      const quick = await launchQuick(
        desktop,
        version,
        `Column {
  ${button('Disabled', 'enabled: false')}
  ItemDelegate { enabled: false; contentItem: Label { text: "Disabled row" } }
  ItemDelegate { contentItem: Label { text: "Live row" } onClicked: say("Row") }
  Item { width: 100; height: 40; ${button('Covered')} MouseArea { anchors.fill: parent; onClicked: say("cover") } }
  Item { width: 100; height: 40; ${button('Top', 'z: 1')} ${button('Low')} }
  Flickable { width: 100; height: 40; clip: true; ${button('Clipped', 'y: 45')} }
  ${button('Below', 'height: 60')}
  Rectangle { width: 100; height: 40; Accessible.role: Accessible.Button; Accessible.name: "Custom"
    MouseArea { anchors.fill: parent; onClicked: say("Custom") } }
}`,
      );
      for (const name of ['Disabled', 'Covered', 'Low', 'Clipped', 'Custom'])
        await expect(quick.button(name).click()).rejects.toThrow('did not take the press');
      await expect(expect(quick.button('Disabled')).toBeEnabled()).rejects.toThrow('does not say whether');
      await expect(quick.app.getByText('Disabled row').click()).rejects.toThrow('did not take the press');
      await quick.app.getByText('Live row').click();
      await expect(quick.button('Top').invoke()).rejects.toThrow('Click it instead');
      await quick.button('Top').click();
      await quick.button('Custom').click({ force: true });
      await expect.poll(quick.said).toEqual(['Row', 'Top', 'Custom']);
    });

    test('a dialog blocks its window, and a drawer beside the content does not', async ({ desktop }) => {
      const quick = await launchQuick(
        desktop,
        version,
        `Drawer { width: 150; height: window.height; modal: false; interactive: false; position: 1; visible: true
  ${button('Aside')} }
Dialog { id: dialog; title: "Sure?"; modal: true; anchors.centerIn: parent; standardButtons: Dialog.Ok; onAccepted: say("OK") }
Button { x: 480; text: "Ask"; onClicked: dialog.open() }
${button('Behind', 'x: 480; y: 350')}`,
      );
      await quick.button('Ask').click();
      await expect(quick.app.getByRole('dialog', { name: 'Sure?' })).toBeVisible();
      await expect(quick.app.getByRole('tablist')).toHaveCount(0);
      for (const name of ['Behind', 'Aside'])
        await expect(quick.button(name).click({ timeout: 500 })).rejects.toMatchObject({ code: 'element_obscured' });
      for (const name of ['OK', 'Behind', 'Aside']) await quick.button(name).click();
      await expect.poll(quick.said).toEqual(['OK', 'Behind', 'Aside']);
    });

    test('works its menus, tabs and combo boxes', async ({ desktop }) => {
      const combo = (name, more) =>
        `ComboBox { Accessible.name: "${name}"; model: Array.from({ length: 60 }, (_, at) => "Option " + at)
  currentIndex: 40; onActivated: say(currentText); ${more} }`;
      const { app, said } = await launchQuick(
        desktop,
        version,
        `menuBar: MenuBar { Menu { title: "&File"; Menu { title: "Recent"; Action { text: "&One"; onTriggered: say("One") } } } }
footer: TabBar { TabButton { text: "First" } TabButton { text: "Second" } }
Row { ${combo('Plain', '')} ${combo('Editable', 'editable: true')} }`,
      );
      await expect(app.getByRole('menuitem')).toHaveText(['File']);
      await app.menu('File', 'Recent', 'One');
      await app.getByRole('tab', { name: 'Second' }).click();
      await expect(app.getByRole('tab', { selected: true })).toHaveText('Second');
      const plain = app.getByRole('combobox', { name: 'Plain' });
      await plain.selectOption('Option 59');
      await expect(plain.selectOption('Option 60')).rejects.toMatchObject({ code: 'option_not_found' });
      await app.getByRole('combobox', { name: 'Editable' }).selectOption({ index: 2 });
      await expect(app.getByRole('combobox', { name: 'Editable' })).toHaveValue('Option 2');
      expect(said()).toEqual(['One', 'Option 59', 'Option 2']);
    });

    test('scrolls to what is out of its window, under its footer, or not yet made', async ({ desktop }) => {
      test.slow();
      const quick = await launchQuick(
        desktop,
        version,
        `footer: ToolBar { height: 60 }
Flickable { width: 300; height: parent.height; contentHeight: 1600
  Repeater { model: 40; Button { y: index * 40; height: 40; text: "Button " + index; onClicked: say(text) } } }
Page { x: 300; width: 300; height: parent.height
  ListView { anchors.fill: parent; model: 120
    delegate: ItemDelegate { width: 300; height: 30; text: "Row " + index; onClicked: say(text) } } }`,
      );
      await expect(quick.button('Button 30')).toBeVisible();
      for (const name of ['Button 9', 'Button 30']) await quick.button(name).click();
      for (const name of ['Row 90', 'Row 5'])
        await quick.app.getByRole('listitem', { name, exact: true }).click({ timeout: 30_000 });
      await expect.poll(quick.said).toEqual(['Button 9', 'Button 30', 'Row 90', 'Row 5']);
    });
  });
}
