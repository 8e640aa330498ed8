// Faults that drivers have had, each as a wrapper around one of the interfaces under ours.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { flatten } from '#src/contract/accessibility';
import { crop } from '#src/contract/frames';
import { Progress } from '#src/contract/progress';

function wrap(owner, name, replacement) {
  const original = owner[name].bind(owner);
  owner[name] = (...args) => replacement(original, ...args);
}

/** `change(gesture, aim)` alters each gesture as it begins. */
const inGestures = (change) => (driver) =>
  wrap(driver.backend.input, 'begin', async (begin, aim, progress) => {
    const gesture = await begin(aim, progress);
    change(gesture, aim, driver);
    return gesture;
  });

const inWindows = (change) => (driver) => wrap(driver.backend.windows, 'list', async (list) => change(await list()));

const inTrees = (change) => (driver) =>
  wrap(driver.backend.accessibility, 'tree', async (tree, ...args) => change(await tree(...args)));

const inRecordings = (change) => (driver) =>
  wrap(driver, 'record', (record, request) => {
    const recording = record(request);
    change(recording, driver);
    return recording;
  });

const shiftedBy = (x, y) =>
  inGestures((gesture) => wrap(gesture, 'move', (move, to) => move({ x: to.x + x, y: to.y + y })));

const define = (owner, name, get) => Object.defineProperty(owner, name, { get });

const faults = {
  'the last key stays in a buffer': inGestures((gesture) => {
    let buffered = [];
    wrap(gesture, 'key', (key, name, down) => {
      if (down) for (const event of buffered.splice(0)) key(...event);
      buffered = [...buffered, [name, down]];
    });
  }),

  'a press goes out only with its release': inGestures((gesture) =>
    wrap(gesture, 'key', (key, name, down) => down || [true, false].forEach((each) => key(name, each))),
  ),

  'an error skips the releases': inGestures((gesture) => {
    for (const name of ['key', 'button'])
      wrap(gesture, name, (emit, which, down) => (down || !gesture.interrupted) && emit(which, down));
  }),

  'an element is taken to be where it was': ({ backend: { accessibility } }) => {
    accessibility.refresh = async (node) => ({ node, inView: node.bounds });
    accessibility.obstacle = async () => undefined;
  },

  'modifiers go up after the press': inGestures((gesture) =>
    wrap(gesture, 'button', (button, ...press) => {
      button(...press);
      for (const key of ['Shift', 'Control']) gesture.key(key, false);
    }),
  ),

  'a window that has closed is an error': (driver) =>
    inGestures((gesture, { targets: [target] }) =>
      wrap(gesture, 'finish', async (finish) => {
        await finish();
        await driver.backend.windows.acknowledge(target, new Progress(2000));
        if (!(await driver.scene()).find(target.id)) throw new Error('the target has vanished');
      }),
    )(driver),

  'the focus goes back whoever has it': (driver) => {
    let first;
    wrap(driver.backend.windows, 'list', async (list) => {
      const windows = await list();
      first ??= windows.find(({ active }) => active);
      return windows;
    });
    inGestures((gesture) =>
      wrap(gesture, 'finish', async (finish) => {
        await finish();
        execFileSync('xdotool', ['windowactivate', '--sync', String(first.id)], { env: driver.host.env });
      }),
    )(driver);
  },

  'a click on no control activates the frame': (driver) =>
    inGestures((gesture, { targets: [target] }) => {
      gesture.button = () => {};
      wrap(gesture, 'finish', async (finish) => {
        const [{ accessibility }, progress] = [driver.backend, new Progress(2000)];
        const options = { hidden: false, items: true, maxMs: 2000, maxNodes: 1000, maxDepth: 50 };
        const { roots } = await accessibility.tree([target], [target], options, progress);
        // A frame's action is that of its default button.
        await accessibility.invoke(
          flatten(roots).find(({ name }) => name === 'OK'),
          'click',
          progress,
        );
        await finish();
      });
    })(driver),

  'only the main process is the app': ({ host }) => {
    for (const launch of host.launcher.launches) launch.owns = (pid) => pid === launch.pid;
  },

  'the keymap is restored without waiting': ({ backend }) => (backend.windows.acknowledge = async () => 'read'),

  'each driver adds a seat': (driver) =>
    inGestures(() => execFileSync('xinput', ['create-master', 'Another'], { env: driver.host.env }))(driver),

  'a missing bus reads as an empty tree': ({ backend }) =>
    wrap(backend.accessibility, 'tree', (tree, ...args) => tree(...args).catch(() => ({ roots: [], missing: [] }))),

  'the title bar is counted twice': shiftedBy(0, 22),

  'the pid comes from a property': inWindows((windows) => windows.map((window) => ({ ...window, pid: 1 }))),

  'the page is not waited for': inTrees((tree) => {
    for (const node of flatten(tree.roots)) if (node.nativeRole === 'document web') node.children = [];
    return tree;
  }),

  'a cut tree is not marked': inTrees((tree) => ({ ...tree, truncated: undefined })),

  'text stands in for the label': ({ backend }) =>
    wrap(backend.accessibility, 'load', async (load, nodes, ...rest) => {
      await load(nodes, ...rest);
      for (const node of nodes) node.name = node.text || node.name;
    }),

  'the colormap is ignored': ({ backend }) =>
    wrap(backend.capture, 'window', async (capture, ...args) => {
      const frame = await capture(...args);
      // The cell's colormap is a falling ramp.
      return { ...frame, pixels: Buffer.from(frame.pixels.map((level) => 255 - level)) };
    }),

  'a signal counts as an exit': (driver) => {
    const [launch] = driver.host.launcher.launches;
    const end = launch.end.bind(launch);
    launch.end = async () => {
      launch.end = end;
      process.kill(launch.pid, 'SIGTERM');
      inWindows(() => [])(driver);
    };
  },

  'a window is cut out of the screen': ({ backend: { capture } }) =>
    (capture.window = async ({ bounds }) => crop(await capture.screen(), bounds)),

  "the keypad's Enter is not known": inGestures((gesture) =>
    wrap(gesture, 'key', (key, name, down) => name === 'NumpadEnter' || key(name, down)),
  ),

  'the wheel turns over the page': inGestures((gesture, { targets: [{ bounds }] }) =>
    wrap(gesture, 'move', (move) => move({ x: bounds.x + 3, y: bounds.y + bounds.height - 3 })),
  ),

  'a scroll past the end wraps round': (driver) => {
    let atEnd = false;
    wrap(driver.backend.accessibility, 'scrollRange', async (rangeOf, ...args) => {
      const range = await rangeOf(...args);
      atEnd ||= range !== undefined && range.max > 0 && range.now >= range.max;
      return range && { ...range, now: range.min };
    });
    inGestures((gesture) => wrap(gesture, 'wheel', (wheel, direction) => wheel(atEnd ? 'up' : direction)))(driver);
  },

  'tokens outlive their session': ({ clients }) => {
    for (const { observations } of clients) observations.clear = () => {};
  },

  'a recording hears every session': inRecordings((recording, { clients }) => {
    for (const client of clients)
      client.recording ??= {
        afterCall: (record) => recording.afterCall(record),
        beforeAction: (start) => recording.beforeAction(start),
        stop() {},
      };
  }),

  'a capture lands after the stop': inRecordings((recording) =>
    wrap(recording, 'stop', async (stop) => {
      const answer = await stop();
      setTimeout(() => appendFileSync(`${recording.folder}/turn-001/after.png`, 'late'), 50);
      return answer;
    }),
  ),

  "the encoder's exit is not looked at": inRecordings((recording) =>
    wrap(recording, 'stop', (stop) => stop().catch(() => ({ turns: 0, video: `${recording.folder}/recording.mp4` }))),
  ),

  'the encoder is not waited for': inRecordings((recording) =>
    wrap(recording, 'stop', async (stop) => {
      setTimeout(() => stop().catch(() => {}), 1000);
      return { turns: 0, video: `${recording.folder}/recording.mp4` };
    }),
  ),

  'a click is sent twice': inGestures((gesture) =>
    wrap(gesture, 'button', (button, which, down) =>
      (down ? [true] : [false, true, false]).forEach((each) => button(which, each)),
    ),
  ),

  'the last frame is served as fresh': (driver) => {
    let last;
    wrap(driver.backend.capture, 'window', async (capture, ...args) => (last ??= await capture(...args)));
    inWindows((windows) => windows.toSorted((a, b) => (a.title === 'Blue') - (b.title === 'Blue')))(driver);
  },

  'a move of the mouse is an interruption': (driver) =>
    inGestures((gesture) => {
      const place = () => execFileSync('xdotool', ['getmouselocation'], { env: driver.host.env }).toString();
      const start = place();
      define(gesture, 'interrupted', () => place() !== start);
    })(driver),

  "a person's input goes unnoticed": inGestures((gesture) => define(gesture, 'interrupted', () => false)),
};

export function plant(name, driver) {
  faults[name](driver);
}
