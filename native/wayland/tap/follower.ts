// Keeps track of one app's surfaces from the messages that pass. Opcodes are as in wayland.xml and xdg-shell.xml.
import { fstatSync, openSync, readFileSync } from 'node:fs';
import { union } from '../../../src/contract/geometry';
import { displayId, encode, type Message } from '../wire';
import { appIdOf, type Notice, type Shown } from './protocol';
import { type Picture, Pool, Surface } from './surface';

/** What to do with an object's messages, by opcode. What a request's handler gives goes on in its place. */
interface Followed {
  requests?: Record<number, (message: Message) => unknown>;
  events?: Record<number, (message: Message) => unknown>;
  surface?: Surface;
  picture?: Picture;
  empty?: boolean;
  end?: () => void;
}

const [argb8888, destroy] = [0, 0];
let lastWindowId = 0;

export class Follower {
  /** An xdg_wm_base, through which the app can be pinged. */
  shell: number | undefined;
  /** Gives whether the pong was for the tap. */
  onPong: (serial: number) => boolean = () => false;
  readonly #objects = new Map<number, Followed>();
  readonly #windows = new Set<Surface>();
  /** Files that have come, and whose wl_shm.create_pool has not. */
  readonly #pools: Pool[] = [];
  #isQt: boolean | undefined;

  constructor(
    readonly pid: number,
    readonly tell: (notice: Notice) => void,
  ) {
    const bind = (message: Message): void => {
      message.uint();
      const face = message.string();
      message.uint();
      this.#bind(face, message.uint());
    };
    this.#objects.set(displayId, {
      requests: { 1: (message) => this.#objects.set(message.uint(), { requests: { 0: bind } }) },
      events: { 1: (message) => this.#forget(message.uint()) },
    });
  }

  /** Of the descriptors that apps send, only those of pools are files. The others are pipes and graphics buffers. */
  noteFds(fds: number[]): void {
    for (const fd of fds) if (fstatSync(fd).isFile()) this.#pools.push(new Pool(openSync(`/proc/self/fd/${fd}`, 'r')));
  }

  /** Gives the bytes to send on. */
  request(message: Message): Buffer {
    const instead = this.#objects.get(message.object)?.requests?.[message.opcode]?.(message);
    return Buffer.isBuffer(instead) ? instead : message.bytes;
  }

  event(message: Message): void {
    this.#objects.get(message.object)?.events?.[message.opcode]?.(message);
  }

  find(id: number | undefined): Surface | undefined {
    return [...this.#windows].find(({ window }) => window!.id === id);
  }

  list(): Shown[] {
    return [...this.#windows].flatMap(({ window, picture, parent, geometry, position, takesInput }) => {
      if (!picture) return [];
      const { id, popup, grabs } = window!;
      const size = { width: picture.width, height: picture.height };
      const role = !popup ? 'toplevel' : takesInput && (grabs || !this.#grabsForMenus()) ? 'popup' : 'hint';
      return {
        id,
        pid: this.pid,
        role,
        parent: parent?.window?.id,
        size,
        geometry: geometry ?? { x: 0, y: 0, ...size },
        position,
        grabs,
      };
    });
  }

  end(): void {
    for (const id of this.#objects.keys()) this.#forget(id);
    for (const pool of this.#pools.splice(0)) pool.release();
  }

  /** Only the lack of a grab tells Qt's tooltips from its menus. Chromium's menus take none. */
  #grabsForMenus(): boolean {
    return (this.#isQt ??= /libQt\dWaylandClient/.test(readFileSync(`/proc/${this.pid}/maps`, 'latin1')));
  }

  #forget(id: number): void {
    this.#objects.get(id)?.end?.();
    this.#objects.delete(id);
  }

  #surfaceIn(message: Message): Surface | undefined {
    return this.#objects.get(message.uint())?.surface;
  }

  #bind(face: string, id: number): void {
    const make = (followed: (message: Message, id: number) => Followed) => (message: Message) => {
      const made = message.uint();
      this.#objects.set(made, followed(message, made));
    };
    const globals: Record<string, Followed['requests']> = {
      wl_compositor: { 0: make(() => this.#surface()), 1: make(() => this.#region()) },
      wl_subcompositor: { 1: make((message) => this.#subsurface(this.#surfaceIn(message), this.#surfaceIn(message))) },
      wl_shm: { 0: make(() => this.#pool(this.#pools.shift())) },
      xdg_wm_base: {
        [destroy]: () => this.shell === id && (this.shell = undefined),
        2: make((message) => ((this.shell = id), this.#xdgSurface(this.#surfaceIn(message) ?? new Surface()))),
        3: (message) => this.onPong(message.uint()) && Buffer.alloc(0),
      },
    };
    if (Object.hasOwn(globals, face)) this.#objects.set(id, { requests: globals[face] });
  }

  #region(): Followed {
    const region: Followed = {
      empty: true,
      requests: { 1: (message) => (region.empty &&= message.rect().width <= 0) },
    };
    return region;
  }

  #pool(pool: Pool | undefined): Followed {
    const createBuffer = (message: Message): void => {
      const id = message.uint();
      const { x: offset, y: width, width: height, height: stride } = message.rect();
      const picture = { pool: pool!.hold(), offset, width, height, stride, translucent: message.uint() === argb8888 };
      this.#objects.set(id, { picture, end: () => pool!.release() });
    };
    return pool ? { requests: { 0: createBuffer }, end: () => pool.release() } : {};
  }

  #surface(): Followed {
    const surface = new Surface();
    const damage = (message: Message): unknown =>
      (surface.damage = union([message.rect(), surface.damage ?? []].flat()));
    const commit = (): void => {
      const shape = (): string => JSON.stringify([surface.picture?.width, surface.picture?.height, surface.geometry]);
      const before = shape();
      surface.commit();
      if (surface.window && shape() !== before) this.tell({ changed: true });
      const [place, area] = [surface.place(), surface.damage];
      if (place && area)
        this.tell({ painted: place.id, area: { ...area, x: area.x + place.at.x, y: area.y + place.at.y } });
      surface.damage = undefined;
    };
    return {
      surface,
      requests: {
        1: (message) => (surface.attached = this.#objects.get(message.uint())?.picture ?? null),
        2: damage,
        5: (message) => (surface.takesInput = !this.#objects.get(message.uint())?.empty),
        6: commit,
        9: damage,
      },
      end: () => {
        surface.attached = null;
        commit();
      },
    };
  }

  #subsurface(surface = new Surface(), parent: Surface | undefined): Followed {
    surface.restack(parent === surface ? undefined : parent);
    return {
      requests: {
        [destroy]: () => surface.restack(undefined),
        1: (message) => (surface.position = { x: message.int(), y: message.int() }),
        2: (message) => surface.restack(parent, this.#surfaceIn(message), true),
        3: (message) => surface.restack(parent, this.#surfaceIn(message), false),
      },
    };
  }

  #xdgSurface(surface: Surface): Followed {
    const open = (popup: boolean): (() => void) => {
      const window = (surface.window = { id: ++lastWindowId, popup, appId: '', grabs: false });
      this.#windows.add(surface);
      return () => {
        if (surface.window !== window) return;
        this.#windows.delete(surface);
        surface.window = surface.parent = undefined;
        this.tell({ changed: true });
      };
    };
    const getToplevel = (message: Message): Buffer => {
      const [id, end] = [message.uint(), open(false)];
      const name = (own: string): Buffer => encode(id, 3, appIdOf(own, surface.window!.id));
      const setParent = (request: Message): void => {
        surface.parent = this.#surfaceIn(request);
        this.tell({ changed: true });
      };
      this.#objects.set(id, {
        surface,
        end,
        requests: { [destroy]: end, 1: setParent, 3: (request) => name(request.string()) },
      });
      return Buffer.concat([message.bytes, name('')]);
    };
    const getPopup = (message: Message): void => {
      const [id, end] = [message.uint(), open(true)];
      surface.parent = this.#surfaceIn(message);
      const configure = (event: Message): void => {
        surface.position = { x: event.int(), y: event.int() };
        this.tell({ changed: true });
      };
      const grab = (): unknown => surface.window && (surface.window.grabs = true);
      this.#objects.set(id, { end, requests: { [destroy]: end, 1: grab }, events: { 0: configure, 1: end } });
    };
    return {
      surface,
      requests: { 1: getToplevel, 2: getPopup, 3: (message) => (surface.nextGeometry = message.rect()) },
    };
  }
}
