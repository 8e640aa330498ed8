import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Order, Report } from './guardian-protocol';

const mostIdle = 4;
const idle: Guardian[] = [];

/** The owner's end of a guardian process. One that has ended its programs is used again, as starting Node takes time. */
export class Guardian {
  readonly #process: ChildProcess;
  #gone = false;
  onReport: (report: Report) => void = () => {};
  onGone: () => void = () => {};

  static take(): Guardian {
    let guardian = idle.pop();
    while (guardian && guardian.#gone) guardian = idle.pop();
    return (guardian ?? new Guardian()).#keepOwnerAlive(true);
  }

  /** Starts a guardian ahead of need. */
  static prepare(): void {
    if (idle.length === 0) new Guardian().release();
  }

  private constructor() {
    // Detached, so that a signal to the runner's process group leaves it to do its work.
    this.#process = spawn(process.execPath, [join(__dirname, 'guardian-main.js')], {
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      cwd: '/',
      env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    });
    const gone = (): void => {
      this.#gone = true;
      this.onGone();
    };
    this.#process.on('message', (report: Report) => this.onReport(report));
    this.#process.on('error', gone).on('disconnect', gone);
  }

  get pid(): number {
    return this.#process.pid ?? -1;
  }

  send(order: Order): void {
    if (this.#gone) this.onGone();
    else this.#process.send(order);
  }

  /** Call only when the guardian has no processes left. */
  release(): void {
    this.onReport = this.onGone = () => {};
    if (this.#gone) return;
    if (idle.length < mostIdle) idle.push(this.#keepOwnerAlive(false));
    else this.#process.disconnect();
  }

  #keepOwnerAlive(keep: boolean): this {
    for (const handle of [this.#process, this.#process.channel]) handle?.[keep ? 'ref' : 'unref']();
    return this;
  }
}
