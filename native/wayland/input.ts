import type { Aim, Button, Direction, Gesture, InputBackend } from '../../src/contract/backend';
import type { Point } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { WaylandClient } from './client';
import { now, VirtualKeyboard } from './keyboard';
import type { WaylandWindows } from './windows';

/** The requests of zwlr_virtual_pointer_v1. */
const Request = { moveTo: 1, button: 2, frame: 4, axisSource: 5, axisDiscrete: 7 } as const;
const buttonCodes: Record<Button, number> = { left: 0x110, right: 0x111, middle: 0x112 };
/** A notch of a wheel is 15 degrees, in a fixed-point number with 8 bits of fraction. */
const notch = 15 * 256;

/** Real input from a virtual pointer and keyboard on the desktop's one seat. They last as long as the connection. */
export class WaylandInput implements InputBackend {
  readonly deliveries = ['foreground'] as const;
  /** Qt takes a Wayland pointer for a touchpad. */
  readonly doubleClickPixels = 11;
  readonly #client: WaylandClient;
  readonly #windows: WaylandWindows;
  readonly #keyboard: VirtualKeyboard;
  readonly #pointer: number;
  #at: Point = { x: 0, y: 0 };

  constructor(client: WaylandClient, seat: number, windows: WaylandWindows, layouts: string) {
    this.#client = client;
    this.#windows = windows;
    this.#keyboard = new VirtualKeyboard(client, seat, windows, layouts);
    const manager = client.bind('zwlr_virtual_pointer_manager_v1', 1);
    client.send(manager, 0, seat, (this.#pointer = client.create()));
    this.#move({ x: Math.floor(windows.screen.width / 2), y: Math.floor(windows.screen.height / 2) });
  }

  async begin({ targets }: Aim, progress: Progress): Promise<Gesture> {
    const reader = targets[0] ?? (await this.#windows.list()).find(({ active }) => active);
    let pressed = false;
    const flush = async (): Promise<void> => {
      await this.#client.sync();
      if (pressed) this.#windows.outdate();
    };
    return {
      // Nobody else has a device here.
      interrupted: false,
      move: (to) => this.#move(to),
      button: (button, down) => {
        pressed = true;
        this.#send(Request.button, now(), buttonCodes[button], Number(down));
      },
      wheel: (direction) => this.#turn(direction),
      prepare: (keys, limit) => this.#keyboard.prepare(keys, reader, limit),
      key: (key, down) => this.#keyboard.key(key, down),
      flush,
      finish: () => this.#keyboard.restore(reader, progress).finally(flush),
    };
  }

  async rest(): Promise<void> {}

  async pointer(): Promise<Point> {
    await this.#client.sync();
    return this.#at;
  }

  async grabbed(): Promise<boolean> {
    await this.#windows.list();
    return this.#windows.grabbed;
  }

  close(): void {
    this.#keyboard.close();
  }

  /** In two steps within the pixel. The first may only enter a surface, and a menu follows only moves. */
  #move(to: Point): void {
    const { width, height } = this.#windows.screen;
    const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
    this.#at = { x: within(to.x, width), y: within(to.y, height) };
    for (const eighths of [2, 1])
      this.#send(Request.moveTo, now(), this.#at.x * 8 + eighths, this.#at.y * 8 + eighths, width * 8, height * 8);
  }

  #turn(direction: Direction): void {
    const [axis, sign] = [
      Number(direction === 'left' || direction === 'right'),
      direction === 'up' || direction === 'left' ? -1 : 1,
    ];
    const wheel = 0;
    this.#client.send(this.#pointer, Request.axisDiscrete, now(), axis, sign * notch, sign);
    this.#send(Request.axisSource, wheel);
  }

  #send(request: number, ...args: number[]): void {
    this.#client.send(this.#pointer, request, ...args);
    this.#client.send(this.#pointer, Request.frame);
  }
}
