import type { DesktopSettings } from '../../contract/desktop';
import { isOwnDriver, nameOfDriver } from '../../contract/driver-choice';
import { messageOf } from '../../contract/refusal';
import { fixtureApps } from '../../runner/cells/fixture-apps';
import { type MatrixCell, matrixOn } from '../../runner/cells/matrix';
import type { LaneProject } from './lane';

export interface Selecting {
  kind: DesktopSettings['desktopKind'];
  grep?: string;
  all?: boolean;
  requireElectron?: boolean;
}

export interface Selection {
  cells: MatrixCell[];
  /** Apps that are not installed: Electron may be left out, and any other makes the environment a broken one. */
  absent: { status: 'absent' | 'error'; message: string }[];
}

export function select({ kind, grep, all, requireElectron }: Selecting): Selection {
  const matrix = matrixOn(kind);
  const pattern = grep === undefined ? undefined : patternOf(grep);
  const wanted = matrix.filter(({ facts, short }) => pattern?.test(facts.cell_id) ?? (all || short));
  if (wanted.length === 0)
    throw new Error(
      `No cell matches --grep ${JSON.stringify(grep)}. Cells have ids such as ${matrix[0]!.facts.cell_id}.`,
    );
  const apps = new Set(wanted.map(({ declaration }) => declaration.app));
  if (requireElectron) apps.add('electron');
  const selection: Selection = { cells: wanted, absent: [] };
  for (const app of apps) {
    const message = fixtureApps[app].absence();
    const optional = app === 'electron' && !requireElectron && apps.size > 1;
    if (!message) continue;
    if (optional) selection.cells = wanted.filter(({ declaration }) => declaration.app !== app);
    selection.absent.push(
      optional
        ? { status: 'absent', message: `Electron's cells are left out. ${message}` }
        : { status: 'error', message },
    );
  }
  return selection;
}

/** A project of the lane for each driver. The typed siblings test our own tokens, so outside drivers do not get them. */
export function projectsOf({ cells }: Selection, drivers: string[]): (LaneProject & { selected: MatrixCell[] })[] {
  const names = drivers.map(nameOfDriver);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new Error(`Two drivers have the name "${twice}". Give each once, and modules different file names.`);
  return (drivers.length > 0 ? drivers : [undefined]).map((driver, index) => {
    const selected = cells.filter(({ declaration }) => isOwnDriver(driver ?? 'mcp') || !declaration.variant);
    return {
      name: drivers.length > 1 ? names[index]! : '',
      driver,
      selected,
      cells: selected.map(({ facts }) => facts.cell_id),
    };
  });
}

function patternOf(grep: string): RegExp {
  try {
    return new RegExp(grep, 'i');
  } catch (error) {
    throw new Error(`--grep takes a regular expression. ${messageOf(error)}`, { cause: error });
  }
}
