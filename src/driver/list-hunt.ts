import { type AxNode, flatten } from '../contract/accessibility';
import { intersect, topDown } from '../contract/geometry';
import type { Progress } from '../contract/progress';
import { aimAtElement } from './aim';
import type { Call, DeliveryMode } from './call';
import { sendInput } from './dispatch';
import { longestFlick } from './flicks';
import type { Found } from './search';
import { persist } from './steps';
import type { ElementTarget } from './targets';

/** How long a pane that has read its notches may take to show other rows. After that it is taken to be at its end. */
const moveMs = 600;
/** The same after a long jump, where a wrong guess costs paging through the whole list. */
const jumpMs = 3000;
/** Toolkits take notches one by one, so they go in bursts that the app has read before the next. */
const burst = 200;
const notchPixels = 60;
const mostNotches = 2 ** 14;
const mostStarts = 5;
const natural = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

/** The named things inside a pane, in order. */
export function itemsIn(pane: AxNode): AxNode[] {
  const isHeader = (node: AxNode): boolean => /header$|^scrollbar$/.test(node.role);
  return flatten(pane.children).filter(
    (node) => node.name !== '' && node.children.length === 0 && !isHeader(node) && !isHeader(node.parent!),
  );
}

/** The same. A list that flicks has its rows in the order in which it made them, and keeps the current one wherever it is. */
async function itemsNearView(call: Call, pane: AxNode): Promise<AxNode[]> {
  const items = itemsIn(pane);
  if (!pane.flicks) return items;
  await call.accessibility.load([pane, ...items], ['bounds'], call.progress);
  return topDown(items).filter(({ bounds }) => intersect(bounds!, pane.bounds ?? bounds!));
}

/** What a pane shows, and whether the selector matches anything then. */
interface View {
  names: string[];
  /** Changes with every movement. */
  place: string;
  matched: boolean;
  /** What holds the position of its scroll bar. Setting that is exact; GTK 4 jumps about under a fast wheel. */
  bar: AxNode | undefined;
}

/** Rows may all hold a button of one name. Only a pair of neighbours that occurs once says which rows are in view. */
function landmarksOf({ names }: View): string[] {
  const pairs = names.slice(1).map((name, index) => `${names[index]}\n${name}`);
  const counts = new Map<string, number>();
  for (const pair of pairs) counts.set(pair, (counts.get(pair) ?? 0) + 1);
  return pairs.filter((pair) => counts.get(pair) === 1);
}

/** A search of a pane whose rows exist only while they are in or near its view. */
export class ListHunt {
  #view!: View;

  constructor(
    readonly call: Call,
    readonly pane: ElementTarget,
    readonly look: () => Promise<Found>,
    readonly delivery_mode: DeliveryMode | undefined,
    readonly deadline: Progress,
  ) {}

  /** Leaves the pane where the match is, or else near where it was. */
  async run(wanted: string | undefined): Promise<boolean> {
    const { names } = (this.#view = await this.#read());
    const matched = (): boolean => this.#view.matched;
    if ((wanted !== undefined && (await this.#bisect(wanted, matched))) || (await this.#pageThrough(matched)))
      return true;
    const [home = ''] = names;
    const isHome = (): boolean => this.#view.names.includes(home);
    if (!(await this.#bisect(home, isHome))) await this.#pageThrough(isHome);
    return false;
  }

  get #longestStride(): number {
    return this.pane.node.flicks ? longestFlick : mostNotches;
  }

  /** Most long lists are in order, so the rows in view say which way the wanted one lies. */
  async #bisect(wanted: string, done: () => boolean): Promise<boolean> {
    const shape = (text: string): string => text.replace(/\d+/g, '0').toLowerCase();
    const way = (): number => {
      const alike = this.#view.names.filter((name) => shape(name).includes(shape(wanted)));
      return natural.compare(wanted, alike[0] ?? this.#view.names[0] ?? '') < 0 ? -1 : 1;
    };
    // The stride doubles until it has overshot or met an end, and halves from then on.
    for (let [stride, growing, starts] = [8, true, 1]; !done() && stride >= 1 && !this.deadline.expired;) {
      const direction = way();
      const moved = await this.#turn(direction * stride, stride > 8 ? jumpMs : moveMs);
      if (!moved) break;
      growing &&= way() === direction;
      stride = growing ? Math.min(stride * 2, this.#longestStride) : stride >> 1;
      // A busy page reports a jump late, and the halving then closes in on a wrong place.
      if (stride < 1 && this.#liesBeyond(wanted) && starts++ < mostStarts) [stride, growing] = [8, true];
    }
    return done();
  }

  /** Whether the rows in view are in order, and all on one side of the wanted one. */
  #liesBeyond(wanted: string): boolean {
    const { names } = this.#view;
    const inOrder = names.every((name, index) => index === 0 || natural.compare(names[index - 1]!, name) <= 0);
    return inOrder && new Set(names.map((name) => Math.sign(natural.compare(wanted, name)))).size === 1;
  }

  async #pageThrough(done: () => boolean): Promise<boolean> {
    for (let stride = 64; !done() && !this.deadline.expired && (await this.#turn(-stride));)
      stride = Math.min(stride * 4, this.#longestStride);
    // The stride grows while two views in a row still share rows, and is taken back as soon as they share none.
    for (let stride = 2; !done() && !this.deadline.expired;) {
      const before = landmarksOf(this.#view);
      if (!(await this.#turn(stride))) break;
      const sharedNow = (): number =>
        landmarksOf(this.#view).filter((mark) => before.includes(mark)).length / before.length;
      const shared = sharedNow();
      // The earlier view may have been read in mid-glide, and then lies more than a stride back.
      for (let steps = 0; stride > 1 && steps <= stride && sharedNow() === 0 && !done(); steps++)
        await this.#turn(steps === 0 ? -stride : -1);
      stride = shared === 0 ? Math.ceil(stride / 2) : shared > 0.6 ? stride * 2 : shared > 0.25 ? stride + 1 : stride;
    }
    return done();
  }

  /** Gives whether the pane moved. */
  async #turn(notches: number, patienceMs = moveMs): Promise<boolean> {
    const { call, pane } = this;
    const { bar, place: start } = this.#view;
    if (bar?.value) {
      const { now, min, max } = bar.value;
      const to = Math.min(max, Math.max(min, now + notches * notchPixels));
      if (to === now) return false;
      await call.send('accessibility', 'background', () => call.accessibility.setValue(bar, to, call.progress));
    } else {
      await this.#wheel(notches);
    }
    await call.catchUp(pane.app);
    // It has arrived when it has moved and then stayed. GTK 4's bar stops a page short of its maximum.
    await call.readBack(patienceMs, async () => {
      const before = this.#view.place;
      this.#view = await this.#read();
      const atEnd = bar?.value && bar.value.now === this.#view.bar?.value?.now;
      return atEnd || (this.#view.place !== start && this.#view.place === before) || undefined;
    });
    // A page reports a glide in steps, so a match may be one that it is only passing.
    for (let gliding = !bar?.value; gliding && this.#view.matched && !this.deadline.expired;) {
      const { place } = this.#view;
      const hasMoved = async (): Promise<true | undefined> =>
        (this.#view = await this.#read()).place !== place || undefined;
      gliding = (await call.readBack(moveMs, hasMoved)) === true;
    }
    return this.#view.place !== start;
  }

  #wheel(notches: number): Promise<void> {
    const { call, pane, delivery_mode } = this;
    return persist(call, async () => {
      const spot = await aimAtElement(call, pane, { force: true });
      await sendInput(call, [spot], { delivery_mode }, async (hands) => {
        hands.move(spot.point);
        for (let sent = 1; sent <= Math.abs(notches); sent++) {
          hands.wheel(notches > 0 ? 'down' : 'up');
          if (sent % burst === 0) await hands.wait().then(() => call.catchUp(pane.app, pane.window));
        }
      });
    });
  }

  async #read(): Promise<View> {
    const { reading, nodes, query } = await this.look();
    const pane = flatten(reading.roots).find(({ ref }) => ref === this.pane.node.ref);
    const items = pane ? await itemsNearView(this.call, pane) : [];
    const bars = flatten(
      [pane, pane?.parent].flatMap((each) => each?.children.filter(({ role }) => role === 'scrollbar') ?? []),
    );
    await query.load(bars, ['bounds', 'value']);
    const bar = bars.find(({ value, bounds }) => value && bounds && bounds.height > bounds.width);
    const middle = items.slice(items.length >> 1).slice(0, 1);
    await query.load(middle, ['bounds']);
    return {
      names: items.map(({ name }) => name),
      place: `${middle[0]?.name} ${middle[0]?.bounds?.y}`,
      matched: nodes.length > 0,
      bar,
    };
  }
}
