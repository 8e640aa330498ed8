// The children of tables, trees and sheets, which make them on demand and may claim billions.
import { center, intersect, type Point, type Rect, union } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import { Node } from './node';
import { nullPath, type Reference } from './protocol';

/** Beyond this many, only those on screen are listed. */
const mostItems = 5000;
const scrollBar = 16;
/** Less than the smallest row or column. */
const [rowStep, columnStep] = [8, 16];

const views = new Set(['table', 'tree table', 'tree']);

export function makesItemsOnDemand(node: Node): boolean {
  // A text document manages its descendants too, but has only those that are near the screen.
  const managed = node.is('managesDescendants') && !node.nativeRole.startsWith('document');
  return (managed || (!node.app.traits.web && views.has(node.nativeRole))) && !node.isWidgetBox;
}

export function isSheet(view: Node | undefined): boolean {
  return view?.parent?.nativeRole === 'document spreadsheet';
}

/** Lists a view's items, and sets its `unlisted` and `columns`. `names` may hold addresses of a sheet's cells. */
export async function itemsOf(view: Node, names: readonly string[], progress: Progress): Promise<Reference[]> {
  const addresses = isSheet(view) ? names.flatMap(positionOf) : [];
  if (addresses.length > 0) {
    const cells = addresses.map(([row, column]) =>
      view.call<Reference>(progress, 'Table', 'GetAccessibleAt', 'ii', row, column),
    );
    return (await Promise.all(cells)).filter((cell) => cell !== undefined);
  }
  const count = (await view.get<number>(progress, 'Accessible', 'ChildCount')) ?? 0;
  view.unlisted = count < 0 || count > mostItems;
  if (view.unlisted) return itemsOnScreen(view, progress);
  const [children] = await Promise.all([
    view.call<Reference[]>(progress, 'Accessible', 'GetChildren'),
    countColumns(view, count, progress),
  ]);
  return children ?? [];
}

/** The part of a view where its items show, for a toolkit that has no node for that, nor for the view's scroll bars. */
export async function viewportOf(view: Node, progress: Progress): Promise<Rect | null> {
  const header = async (member: string): Promise<Rect | null> => {
    const cell = await view.call<Reference>(progress, 'Table', member, 'i', 0);
    return cell && cell[1] !== nullPath ? Node.extentsOf(view.app, cell[1], progress) : null;
  };
  const [whole, ends] = await Promise.all([
    Node.extentsOf(view.app, view.path, progress),
    outermostItems(view, progress),
  ]);
  // Qt crashes when it is asked for the row header of an empty view.
  if (!whole || ends.length === 0) return whole;
  const [top, left] = await Promise.all([header('GetColumnHeader'), header('GetRowHeader')]);
  const [across, down] = [left?.width ?? 0, top?.height ?? 0];
  const [width, height] = [whole.width - across, whole.height - down];
  const content = union(ends.filter((end) => end !== null));
  const [beside, below] = [
    (content?.height ?? 0) > height ? scrollBar : 0,
    (content?.width ?? 0) > width ? scrollBar : 0,
  ];
  return { x: whole.x + across, y: whole.y + down, width: width - beside, height: height - below };
}

/** Its first and last items, which between them span all that it can scroll to. */
export async function outermostItems(view: Node, progress: Progress): Promise<(Rect | null)[]> {
  if (!(await view.has('Table', progress))) return [];
  const [rows = 0, columns = 0] = await Promise.all(
    ['NRows', 'NColumns'].map((name) => view.get<number>(progress, 'Table', name)),
  );
  const corners =
    rows * columns > 0
      ? [
          [0, 0],
          // The last column may be hidden.
          [rows - 1, 0],
          [rows - 1, columns - 1],
        ]
      : [];
  const cells = await Promise.all(
    corners.map((corner) => view.call<Reference>(progress, 'Table', 'GetAccessibleAt', 'ii', ...corner)),
  );
  return Promise.all(cells.map(async (cell) => (cell ? Node.extentsOf(view.app, cell[1], progress) : null)));
}

/** `B3` is row 2, column 1. */
function positionOf(name: string): [row: number, column: number][] {
  const [, letters, row] = /^([A-Z]{1,3})([1-9]\d{0,7})$/.exec(name.trim().toUpperCase()) ?? [];
  const column = Array.from(letters ?? '').reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
  return letters ? [[Number(row) - 1, column - 1]] : [];
}

async function countColumns(view: Node, children: number, progress: Progress): Promise<void> {
  if (!/table|tree/.test(view.nativeRole) || !(await view.has('Table', progress))) return;
  const [rows = 0, columns = 0] = await Promise.all(
    ['NRows', 'NColumns'].map((name) => view.get<number>(progress, 'Table', name)),
  );
  // The children may include a row of column headers, and a column of row headers.
  view.columns = [columns, columns + 1].find((width) => children === rows * width || children === (rows + 1) * width);
}

/** Feels for the rows down one line and for the columns along another, then asks for each crossing. */
async function itemsOnScreen(view: Node, progress: Progress): Promise<Reference[]> {
  const area = await view.loadExtents(progress);
  if (!area) return [];
  const at = async (point: Point): Promise<Reference | undefined> => {
    const hit = await view.app.hitIn(progress, view.path, point);
    return hit && hit[1] !== nullPath && hit[1] !== view.path ? hit : undefined;
  };
  const middlesAlong = async (length: number, step: number, pointAt: (offset: number) => Point): Promise<Point[]> => {
    const hits = await Promise.all(
      Array.from({ length: Math.ceil(length / step) }, (_, index) => at(pointAt(index * step + 1))),
    );
    const paths = [...new Set(hits.flatMap((hit) => hit?.[1] ?? []))];
    const extents = await Promise.all(paths.map((path) => Node.extentsOf(view.app, path, progress)));
    const middles = extents.flatMap((each) => (each ? center(intersect(each, area) ?? each) : []));
    return middles.filter(({ x, y }, index) => x !== middles[index - 1]?.x || y !== middles[index - 1]?.y);
  };
  const across = await middlesAlong(area.width, columnStep, (offset) => ({ x: area.x + offset, y: center(area).y }));
  const down = await middlesAlong(area.height, rowStep, (offset) => ({
    x: across[0]?.x ?? center(area).x,
    y: area.y + offset,
  }));
  const columns = across.length > 0 ? across : down.slice(0, 1);
  view.columns = /table|tree/.test(view.nativeRole) ? columns.length : undefined;
  const grid = await Promise.all(down.flatMap(({ y }) => columns.map(({ x }) => at({ x, y }))));
  return grid.map((cell) => cell ?? ['', nullPath]);
}
