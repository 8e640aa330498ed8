import koffi from 'koffi';

/** The address of a C object. */
export type Pointer = bigint;
export type Argument = number | Pointer | string | NodeJS.ArrayBufferView | null;

/** A libxcb function that queues a request and gives its sequence number. */
export interface Request {
  (connection: Pointer, ...args: Argument[]): number;
}

/** The shared libraries that the X11 back end loads, each with the Debian package that holds it. */
export const x11Libraries = {
  'libxcb.so.1': 'libxcb1',
  'libxcb-composite.so.0': 'libxcb-composite0',
  'libxcb-damage.so.0': 'libxcb-damage0',
  'libxcb-res.so.0': 'libxcb-res0',
  'libxcb-shape.so.0': 'libxcb-shape0',
  'libxcb-shm.so.0': 'libxcb-shm0',
  'libxcb-xinput.so.0': 'libxcb-xinput0',
  'libxcb-xkb.so.1': 'libxcb-xkb1',
  'libxcb-xtest.so.0': 'libxcb-xtest0',
  'libxkbcommon.so.0': 'libxkbcommon0',
  'libxkbcommon-x11.so.0': 'libxkbcommon-x11-0',
} as const;

export type Library = keyof typeof x11Libraries | 'libc.so.6';

const loaded = new Map<Library, ReturnType<typeof koffi.load>>();

export function load(library: Library): ReturnType<typeof koffi.load> {
  return loaded.getOrInsertComputed(library, () => koffi.load(library));
}

/** Binds a C function at its first call, so that importing this package loads no library. */
export function bind<Result = void>(library: Library, prototype: string): (...args: Argument[]) => Result {
  let bound: ((...args: Argument[]) => Result) | undefined;
  return (...args) => (bound ??= load(library).func(prototype))(...args);
}

/** The same for a function that waits for the X server: it runs on a thread, so that Node's event loop goes on. */
export function bindBlocking<Result>(library: Library, prototype: string): (...args: unknown[]) => Promise<Result> {
  let bound: ReturnType<ReturnType<typeof koffi.load>['func']> | undefined;
  return (...args) =>
    new Promise((resolve, reject) => {
      bound ??= load(library).func(prototype);
      bound.async(...args, (error: Error | null, result: Result) => (error ? reject(error) : resolve(result)));
    });
}

const memcpy = bind('libc.so.6', 'void *memcpy(void *, const void *, size_t)');
export const free = bind('libc.so.6', 'void free(void *)');

export function copyFrom(address: Pointer, length: number): Buffer {
  const copy = Buffer.allocUnsafe(length);
  memcpy(copy, address, length);
  return copy;
}

export function wordAt(address: Pointer, offset: number): number {
  return koffi.decode.uint32(address + BigInt(offset));
}
