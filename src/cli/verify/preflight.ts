// Shows that the driver, the desktop and every oracle work, before any cell is believed.
import { appendFileSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOwnDriver, nameOfDriver } from '../../contract/driver-choice';
import { files, formatVersion } from '../../contract/evidence';
import { packageVersion } from '../../contract/package';
import { Progress } from '../../contract/progress';
import { messageOf } from '../../contract/refusal';
import { laneFiles, preflightFolder, runFiles } from '../../contract/run';
import { readOutput } from '../../evidence/app-output';
import { writeJson } from '../../evidence/records';
import { problemOfVideo } from '../../evidence/run/decode';
import type { RunDirectory } from '../../evidence/run/directory';
import { settingOf, teardownOf } from '../../evidence/setting';
import type { App } from '../../locators/app';
import { controlNames, fixtureApps, type FixtureName } from '../../runner/cells/fixture-apps';
import { testOptions } from '../../runner/options';
import { Rig } from '../../runner/rig';
import type { LaneDesktop } from './lane';
import { assertCommit } from './provenance';
import { assertCaught, sabotages } from './sabotage';

const stepMs = 20_000;

export interface PreflightOptions {
  app: FixtureName;
  desktop: LaneDesktop;
  commit: string | undefined;
  drivers: string[];
}

function assert(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

/** Rejects at the first step that fails, naming it. */
export async function preflight(run: RunDirectory, options: PreflightOptions, progress: Progress): Promise<void> {
  const settings = testOptions.parse({ ...options.desktop, actionTimeout: stepMs });
  const steps = new Steps(run, progress);
  const { commit } = options;
  if (commit !== undefined)
    await steps.check(`commit ${commit}`, async () =>
      appendFileSync(run.file(runFiles.version), `commit ${assertCommit(commit)}\n`),
    );
  // Not cut short by the deadline: a desktop that came up later would have no one to stop it.
  const rig = await steps.check('a desktop', () => Rig.start(settings), new Progress(Infinity));
  try {
    await probeDriver(steps, rig);
    await probeApp(steps, rig, options.app);
    await probeDaemon(steps, rig);
    for (const driver of options.drivers.filter((each) => !isOwnDriver(each)))
      await steps.check(`the driver ${nameOfDriver(driver)} starts`, () => rig.connect(driver, process.cwd()));
    run.note({ status: 'ready', ...settingOf(settings) });
  } finally {
    const log = readOutput(rig.host.logFile);
    await rig.context.interrupt();
    await rig.stop();
    mkdirSync(run.file(preflightFolder), { recursive: true });
    writeFileSync(run.file(join(preflightFolder, 'desktop.log')), log);
    writeJson(run.file(join(preflightFolder, files.processes)), teardownOf(rig.host.processes));
  }
}

class Steps {
  constructor(
    readonly run: RunDirectory,
    readonly progress: Progress,
  ) {}

  async check<T>(what: string, step: () => Promise<T>, progress = this.progress): Promise<T> {
    try {
      const result = await progress.race(step(), () => {
        throw new Error('the deadline passed');
      });
      this.#log(`ok: ${what}`);
      return result;
    } catch (error) {
      this.#log(`FAILED: ${what}: ${messageOf(error)}`);
      throw new Error(`The preflight failed at "${what}": ${messageOf(error)}`, { cause: error });
    }
  }

  #log(line: string): void {
    this.run.log(line, laneFiles.preflightLog);
    this.run.log(`preflight ${line}`);
  }
}

async function probeDriver(steps: Steps, { session, host }: Rig): Promise<void> {
  const { run } = steps;
  await steps.check(`the driver answers, as version ${packageVersion}`, async () => {
    const { version } = await session.run('get_config', {});
    assert(version === packageVersion, `it is version ${version}`);
  });
  await steps.check('health and permissions', async () => {
    const [health, permissions] = [await session.run('health_report', {}), await session.run('check_permissions', {})];
    writeFileSync(run.file(laneFiles.busAddress), `${host.accessibilityAddress}\n`);
    writeJson(run.file(laneFiles.health), health);
    writeJson(run.file(laneFiles.permissions), permissions);
    const failed = [...health.checks, ...permissions.checks].find(({ status }) => status !== 'pass');
    assert(!failed, `${failed?.name}: ${failed?.detail}`);
  });
}

async function probeDaemon(steps: Steps, rig: Rig): Promise<void> {
  await steps.check(
    `a daemon answers over MCP, as version ${packageVersion}, on a socket that only this user can reach`,
    async () => {
      await rig.connect('mcp', process.cwd());
      const { version } = await rig.session.run('get_config', {});
      const { pid, socket } = rig.connection!.daemon!;
      const entry = lstatSync(socket);
      const found = {
        type: entry.isSocket() ? 'socket' : 'other',
        owner: entry.uid,
        mode: `0${(entry.mode & 0o777).toString(8)}`,
      };
      writeJson(steps.run.file(laneFiles.daemon), { pid, socket, ...found, version, format_version: formatVersion });
      assert(version === packageVersion, `it is version ${version}`);
      assert(found.type === 'socket', `${socket} is not a socket`);
      assert(found.owner === process.getuid!(), `its socket belongs to user ${found.owner}`);
      assert(found.mode === '0600', `its socket has the mode ${found.mode}`);
    },
  );
}

async function probeApp(steps: Steps, rig: Rig, name: FixtureName): Promise<void> {
  const { session, desktop, sentinel, host } = rig;
  const says = async ({ journal }: App, key: string, value: unknown): Promise<void> => {
    const found = await journal.until(new Progress(stepMs), () => journal.state()[key] === value || undefined);
    assert(found, `the journal does not say that ${key} is ${String(value)}`);
  };
  const [command, ...args] = fixtureApps[name].command();
  const app = await steps.check(`a window of the ${fixtureApps[name].title} fixture`, () =>
    desktop.launch(command!, { args }),
  );
  await steps.check('the ready marker in the journal', () => says(app, 'ready', true));
  await steps.check('the ready marker in the tree', () => app.getByText(controlNames['ready-marker']!).waitFor());
  const window = (await session.driver.scene()).require(app.window().id);
  await steps.check('a picture of the window', async () => {
    const { pixels } = await host.backend.capture.window(window, []);
    assert(new Set(new Uint32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4)).size > 2, 'it is blank');
  });

  await steps.check('a recording starts', () =>
    session.run('start_recording', { output_dir: steps.run.file(preflightFolder) }),
  );
  await steps.check('the journal is silent before a click, and reports it after; no oracle is disturbed', async () => {
    assert(app.journal.state().activations === undefined, 'the journal reports a click that nobody made');
    await sentinel.guard(async () => {
      const [button, quietly] = [
        app.getByRole('button', { name: controlNames['click-target']! }),
        { delivery: 'background' } as const,
      ];
      await (host.backend.input.deliveries.includes('background')
        ? button.click(quietly)
        : button.invoke(undefined, quietly));
      await says(app, 'activations', 1);
    });
  });
  for (const sabotage of sabotages)
    await steps.check(`${sabotage.what} is caught by: ${sabotage.oracles.join(', ')}`, () =>
      assertCaught(rig, window, sabotage),
    );
  await steps.check('the video decodes', async () => {
    const problem = await problemOfVideo((await session.run('stop_recording', {})).video_path!);
    assert(problem === undefined, `it ${problem}`);
  });
}
