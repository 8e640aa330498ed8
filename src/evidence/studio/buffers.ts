const mostIdle = 6;
/** Those of the last recording. Left to the garbage collector, the buffers of many tests would pile up. */
let idle: Buffer[] = [];

/** The screen-sized buffers of one recording. */
export class Buffers {
  readonly #taken: Buffer[] = [];

  /** Gives zeros. */
  readonly take = (bytes: number): Buffer => {
    const index = idle.findIndex(({ length }) => length === bytes);
    const buffer = index < 0 ? Buffer.alloc(bytes) : idle.splice(index, 1)[0]!.fill(0);
    this.#taken.push(buffer);
    return buffer;
  };

  release(): void {
    idle = [...this.#taken.splice(0), ...idle].slice(0, mostIdle);
  }
}
