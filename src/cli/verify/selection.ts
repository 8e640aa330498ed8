import { messageOf } from '../../contract/refusal';
import { fixtureApps } from '../../runner/cells/fixture-apps';
import { matrix, type MatrixCell, shortSet } from '../../runner/cells/matrix';

export interface Selecting {
  grep?: string;
  all?: boolean;
  requireElectron?: boolean;
}

export interface Selection {
  cells: MatrixCell[];
  /** Apps that are not installed: Electron may be left out, and any other makes the environment a broken one. */
  absent: { status: 'absent' | 'error'; message: string }[];
}

export function select({ grep, all, requireElectron }: Selecting): Selection {
  const pattern = grep === undefined ? undefined : patternOf(grep);
  const wanted = matrix.filter(({ facts: { cell_id } }) => pattern?.test(cell_id) ?? (all || shortSet.has(cell_id)));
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

function patternOf(grep: string): RegExp {
  try {
    return new RegExp(grep, 'i');
  } catch (error) {
    throw new Error(`--grep takes a regular expression. ${messageOf(error)}`, { cause: error });
  }
}
