// Runs one cell's body, and has it judged.
import { Progress } from '../../contract/progress';
import { messageOf } from '../../contract/refusal';
import { annotations, type CellFacts } from '../../contract/run';
import type { App } from '../../locators/app';
import { type Attempt, rootOf } from '../attempt';
import type { Rig } from '../rig';
import type { CellBody } from './cell';
import type { CellDeclaration } from './declaration';
import { controlNames, isFixture, launchFixture } from './fixture-apps';
import { type Target, Targets } from './targets';
import { Judge } from './verdict';

const effectMs = 3000;

async function launch(attempt: Attempt, rig: Rig, { app, args = [], driver }: CellDeclaration): Promise<App> {
  const { desktop } = rig;
  try {
    if (driver !== undefined && attempt.settings.driver === undefined) await rig.connect(driver, rootOf(attempt.info));
    if (isFixture(app)) return await launchFixture(desktop, app, ...args);
    if (typeof app === 'string') return await desktop.launch(app, { args });
    const { command, name: _name, ...options } = app;
    return await desktop.launch(command, { ...options, args: [...(options.args ?? []), ...args] });
  } catch (error) {
    attempt.blameEnvironment(messageOf(error));
    throw error;
  }
}

export async function runCell(
  attempt: Attempt,
  rig: Rig,
  declaration: CellDeclaration,
  facts: CellFacts,
  body: CellBody,
): Promise<void> {
  const { desktop, session, sentinel } = rig;
  const app = await launch(attempt, rig, declaration);
  const { journal } = app;
  const judge = new Judge(facts, journal);
  const targets = new Targets(rig.context, app, facts, isFixture(declaration.app) ? controlNames : {});
  session.delivery = facts.delivery;
  session.listen(judge);
  session.listen(targets);

  const target = (name: string): Promise<Target> =>
    rig.context.step(`Find the target ${name}`, () => targets.find(name));
  const act = async (): Promise<void> => {
    await body({ driver: desktop.driver, target, journal, app, desktop });
    await judge.awaitEffect(new Progress(effectMs));
  };
  const thrown = await (facts.delivery === 'background' ? sentinel.guard(act) : act()).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  if (typeof facts.expected === 'object') await letRead(rig, app);
  const { outcome, failure } = judge.judge(thrown);
  attempt.info.annotations.push({ type: annotations.outcome, description: JSON.stringify(outcome) });
  if (outcome.inexpressible) attempt.info.skip(true, `The driver cannot express this cell: ${outcome.inexpressible}`);
  if (outcome.violated_oracles?.includes('availability')) attempt.blameEnvironment(messageOf(failure));
  if (failure !== undefined) throw failure;
}

/** An app that has read its queue has journalled whatever reached it, even of a call that said it sent nothing. */
async function letRead({ session: { driver } }: Rig, { pid }: App): Promise<void> {
  const [window] = (await driver.scene()).of(driver.apps.require(pid));
  if (window) await driver.backend.windows.acknowledge(window, new Progress(effectMs));
}
