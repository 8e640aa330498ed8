import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { checks } from '../codegen/assertions';
import { Readings } from '../codegen/readings';
import { Recorder } from '../codegen/recorder';
import { Script } from '../codegen/script';
import type { Point } from '../contract/geometry';
import { Progress } from '../contract/progress';
import { messageOf } from '../contract/refusal';
import { WebView } from '../watch/web-view';
import { openInBrowser } from './browser';
import type { DesktopFlags } from './flags';
import { withLaunched } from './launched';

/** Shows the app live, and writes a test as the person uses it, until they finish, the app exits or a signal comes. */
export function codegen(command: string[], { output, ...flags }: DesktopFlags & { output?: string }): Promise<void> {
  return withLaunched(command, flags, async ({ driver, app, closing, signalled }) => {
    const { host } = driver;
    const { vnc, spy } = host;
    if (!vnc || !spy)
      throw new Error('codegen records on a private X11 desktop. The test that it writes runs on any kind.');
    vnc.check();
    const script = new Script(command[0]!, command.slice(1), host.home);
    if (output !== undefined) create(output, String(script));
    const ending = new AbortController();
    closing.add(() => ending.abort());
    const view = await WebView.start();
    closing.add(() => view.close());

    const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
    const buttons = [
      ...checks.map((check) => ({
        label: `Assert ${check}`,
        picks: true,
        press: (point?: Point) => void (point && recorder.assert(check, point)),
      })),
      { label: 'Finish', press: () => finish() },
    ];
    let written = '';
    const update = (problem?: string): void => {
      const code = String(script);
      if (problem) console.error(problem);
      view.show({
        screen: vnc.open,
        takesInput: true,
        beforePress: (place) => recorder.ready(place),
        buttons,
        code,
        status: problem ?? 'Recording. Control+F12 asserts what is under the pointer.',
      });
      if (output !== undefined && code !== written) writeFileSync(output, (written = code));
    };
    const recorder = new Recorder(script, await Readings.start(driver, app, ending.signal), update);
    closing.add(await spy((input) => recorder.take(input)));
    update();
    console.error(`Recording at ${view.url}\nTo end, press Finish there, quit the app, or press Ctrl+C here.`);
    openInBrowser(view.url);

    const exited = host.backend.changes
      .until(new Progress(Infinity, ending.signal), () => !app.running || undefined)
      .catch(() => {});
    await Promise.race([finished, exited, signalled]);
    await recorder.finish();
    if (output === undefined) process.stdout.write(String(script));
    else console.error(`Wrote ${script.statements.length} steps to ${output}.`);
    if (script.variables.length > 0) console.error(`Before you run it, set: ${script.variables.join(', ')}`);
  });
}

function create(file: string, content: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { flag: 'wx' });
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw new Error(
      `Cannot write ${file}: ${exists ? 'it exists, and nothing is overwritten' : messageOf(error)}. Give another --output.`,
      { cause: error },
    );
  }
}
