import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { Answers as Pending } from '../answers';
import type { Answers, Notice, Question } from './protocol';

/** A driver's connection to the tap. */
export class Tap {
  readonly #socket: Socket;
  readonly #pending = new Pending('The Wayland tap');
  readonly #asked = new Map<number, (answer: never) => void>();
  #serial = 0;

  constructor(path: string, onNotice: (notice: Exclude<Notice, { serial: number }>) => void) {
    const gone = (): void => void this.#pending.fail('has gone away');
    this.#socket = connect(path).on('close', gone);
    createInterface(this.#socket)
      .on('error', gone)
      .on('line', (line) => {
        const notice = JSON.parse(line) as Notice;
        if (!('serial' in notice)) return onNotice(notice);
        this.#asked.get(notice.serial)?.(notice.answer as never);
        this.#asked.delete(notice.serial);
      });
  }

  /** A ping takes as long as the app does, so its caller sets the deadline. */
  ask<Ask extends keyof Answers>(ask: Ask, window?: number): Promise<Answers[Ask]> {
    const question: Question = { serial: ++this.#serial, ask, window };
    const send = (answer: (value: Answers[Ask]) => void): void => {
      this.#asked.set(question.serial, answer);
      this.#socket.write(`${JSON.stringify(question)}\n`);
    };
    return this.#pending.await(send, ask === 'ping' ? Infinity : undefined);
  }

  close(): void {
    this.#socket.destroy();
  }
}
