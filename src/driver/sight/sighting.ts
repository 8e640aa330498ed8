// What is found in a window's pixels stands in for an element, so that tokens, aiming and dispatch serve it unchanged.
import { type AccessibilityBackend, type AxNode, type LiveElement, plainStates } from '../../contract/accessibility';
import type { Backend, Frame, WindowInfo } from '../../contract/backend';
import { type Rect, translate } from '../../contract/geometry';
import { sightingRole } from '../../contract/records';
import { Refusal, tolerate } from '../../contract/refusal';
import { nameOf } from '../elements';

/** The tools that need nothing of an element but its place. */
const byPlace =
  /^((double_|right_)?click|move_cursor|mouse_button_(down|up)|drag|scroll(_into_view)?|get_(element|live)_picture)$/;

export interface Seen {
  role: 'img' | 'text';
  name: string;
  /** From the corner of its window. */
  place: Rect;
  /** Whether a later picture of its window still shows it there. */
  isIn(frame: Frame): boolean;
}

/** An image or a text, where it was seen. */
export class Sighting implements AxNode {
  readonly ref: string;
  readonly role: Seen['role'];
  readonly name: string;
  readonly bounds: Rect;
  readonly alias = undefined;
  readonly nativeRole = sightingRole;
  readonly password = false;
  readonly inline = false;
  readonly states = plainStates;
  readonly visible = true;
  readonly unlisted = false;
  readonly depth = 0;
  readonly parent = undefined;
  readonly children = [];

  constructor(
    readonly seen: Seen,
    readonly surface: WindowInfo,
  ) {
    const { x, y, width, height } = seen.place;
    this.ref = `${seen.role} in ${surface.id} at ${x},${y},${width},${height}`;
    this.role = seen.role;
    this.name = seen.name;
    this.bounds = translate(seen.place, surface.bounds);
  }
}

/** Refuses a tool that needs more of a sighting than its place. */
export function assertUsableBy(tool: string, node: AxNode): void {
  if (node instanceof Sighting && !byPlace.test(tool)) throw onlyPixels(node);
}

function onlyPixels(node: AxNode): Refusal {
  return new Refusal(
    'unsupported',
    `The ${nameOf(node)} was found by its pixels, so only the pointer can act on it. Click it, then use the app's keyboard.`,
  );
}

/** The desktop's accessibility, with the calls about a sighting answered from pixels. */
export function withSightings({ accessibility, capture }: Backend): AccessibilityBackend {
  const answers: Partial<Record<keyof AccessibilityBackend, (node: Sighting, ...rest: never[]) => Promise<unknown>>> = {
    async refresh({ seen, surface }, all: WindowInfo[]): Promise<LiveElement | undefined> {
      const window = all.find(({ id }) => id === surface.id);
      const frame = window && (await capture.window(window, []).catch(tolerate('window_not_found')));
      const node = frame && seen.isIn(frame) ? new Sighting(seen, window) : undefined;
      return node && { node, inView: node.bounds };
    },
    subtree: async (node) => node,
    // It was seen, so nothing in its window is in front of it, and there is nothing to scroll.
    obstacle: async () => undefined,
    scrollRange: async () => undefined,
    scrollIntoView: async () => false,
  };
  const load: AccessibilityBackend['load'] = async (nodes, details, progress) => {
    const elements = nodes.filter((node) => !(node instanceof Sighting));
    if (elements.length > 0) await accessibility.load(elements, details, progress);
  };
  return new Proxy(accessibility, {
    get(target, name: keyof AccessibilityBackend) {
      const member: unknown = target[name];
      if (name === 'load' || typeof member !== 'function') return name === 'load' ? load : member;
      return (first: unknown, ...rest: never[]): unknown => {
        if (!(first instanceof Sighting)) return member.call(target, first, ...rest);
        const answer = answers[name];
        if (!answer) throw onlyPixels(first);
        return answer(first, ...rest);
      };
    },
  });
}
