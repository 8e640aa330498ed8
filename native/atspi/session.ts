import { Progress } from '../../src/contract/progress';
import { messageOf, Refusal } from '../../src/contract/refusal';
import { type Address, Bus, daemon } from './bus';

const answerMs = 20_000;

export function busUnavailable(cause: string): Refusal {
  return new Refusal(
    'accessibility_unavailable',
    `The accessibility bus (AT-SPI, org.a11y.Bus) is not available: ${cause}. It comes with the package ` +
      'at-spi2-core; run "npx deskwright install-deps", and see desktop.log in the test\'s output.',
  );
}

/** A call to a bus or to one of its services, without which there is no accessibility. */
export function askService<Reply>(
  bus: Bus,
  address: Address,
  face: string,
  member: string,
  signature = '',
  ...body: unknown[]
): Promise<Reply> {
  const progress = new Progress(answerMs);
  const reply = bus
    .call<Reply>({ progress, ...address, face, member, signature, body, optional: false })
    .catch((error: unknown) => {
      throw busUnavailable(messageOf(error));
    });
  return progress.race(reply, () => {
    throw busUnavailable(`${address.bus} does not answer`);
  });
}

/** A session bus, and the accessibility bus that it starts on request. */
export class SessionBuses {
  readonly #session: Bus;
  #accessibility: Bus | undefined;

  constructor(address: string) {
    this.#session = new Bus(address);
  }

  async openAccessibilityBus(): Promise<Bus> {
    await askService(this.#session, daemon, daemon.bus, 'Hello');
    const launcher = { bus: 'org.a11y.Bus', path: '/org/a11y/bus' };
    const address = await askService<string>(this.#session, launcher, launcher.bus, 'GetAddress');
    this.#accessibility = new Bus(address);
    await askService(this.#accessibility, daemon, daemon.bus, 'Hello');
    return this.#accessibility;
  }

  /** Adds to the environment of the services that the buses start. */
  async setActivationEnvironment(env: Record<string, string>): Promise<void> {
    const update = (bus: Bus): Promise<unknown> =>
      askService(bus, daemon, daemon.bus, 'UpdateActivationEnvironment', 'a{ss}', Object.entries(env));
    await Promise.all([this.#session, this.#accessibility!].map(update));
  }

  close(): void {
    this.#session.close();
    this.#accessibility?.close();
  }
}
