import { Changes } from '#src/contract/changes';
import { Driver } from '#src/driver/driver';
import { Session } from '#src/driver/session';

const states = { enabled: true, focused: false, editable: false, multiline: false, selected: false };

/** A desktop of one window with a row of buttons, behind the back-end interfaces. Each call yields to `pause` first. */
export function fakeDesktop(pause = async () => {}) {
  const bounds = { x: 0, y: 0, width: 2000, height: 100 };
  const window = {
    id: 1,
    pid: 100,
    title: 'Fake',
    kind: 'normal',
    bounds,
    content: bounds,
    frame: bounds,
    active: true,
    focusable: true,
    age: 0,
  };
  const windows = [window];
  /** `{ ref, name, meaning }`, left to right. */
  const buttons = [];
  /** The button under the pointer at each press. */
  const pressed = [];
  const root = {
    ref: 'root',
    role: 'window',
    name: 'Fake',
    states,
    visible: true,
    surface: window,
    depth: 0,
    children: [],
    bounds,
  };
  const nodeOf = (button) => ({
    ...root,
    ...button,
    role: 'button',
    nativeRole: String(button.meaning),
    parent: root,
    depth: 1,
    bounds: { x: buttons.indexOf(button) * 50, y: 0, width: 50, height: 50 },
  });
  const after =
    (answer) =>
    async (...args) => (await pause(), answer(...args));

  let pointer;
  const gesture = {
    move: (to) => (pointer = to),
    button: (_, down) => down && pressed.push({ ...buttons[Math.floor(pointer.x / 50)] }),
    flush: after(() => {}),
    finish: after(() => {}),
  };
  const backend = {
    changes: new Changes(),
    windows: {
      screen: bounds,
      list: after(() => windows),
      focused: after(() => 1),
      acknowledge: after(() => 'read'),
      sincePainted: () => Infinity,
    },
    input: { deliveries: ['foreground'], doubleClickPixels: 6, rest: async () => {}, begin: async () => gesture },
    accessibility: {
      tree: after(() => ({ roots: [{ ...root, children: buttons.map(nodeOf) }], missing: [] })),
      load: async () => {},
      obstacle: after(() => undefined),
      scrollIntoView: after(() => false),
      refresh: after(({ ref }) => {
        const button = buttons.find((each) => each.ref === ref);
        return button && { node: nodeOf(button), inView: nodeOf(button).bounds };
      }),
    },
  };
  const driver = new Driver({ backend, env: {}, launcher: { launches: [], keyOf: (pid) => `${pid}@0` } });
  driver.clicks.delayAt = () => 0;
  return { driver, session: new Session(driver), buttons, pressed, backend };
}
