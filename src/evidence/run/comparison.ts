// Drivers side by side.
import type { ResultRecord } from '../../contract/run';
import { plain, table } from './markdown';

export const driverOf = ({ driver }: ResultRecord): string => driver ?? 'in-process';

export function driversOf(cells: ResultRecord[]): string[] {
  return [...new Set(cells.map(driverOf))];
}

const columns = ['Delivered', 'Refused', 'No effect', 'Violation', 'Other error', 'Cannot express'] as const;

function columnOf({ observed_behavior, violated_oracles, inexpressible }: ResultRecord): (typeof columns)[number] {
  if (inexpressible) return 'Cannot express';
  if (violated_oracles) return 'Violation';
  if (observed_behavior === 'delivered' || observed_behavior === 'observed') return 'Delivered';
  return observed_behavior === 'refused' ? 'Refused' : observed_behavior === 'no_effect' ? 'No effect' : 'Other error';
}

/** Counts only the cells that every driver was given, and times only those that every driver delivered. */
export function compareDrivers(cells: ResultRecord[]): string {
  const drivers = driversOf(cells);
  const ofAll = (results: ResultRecord[]): ResultRecord[] => {
    const present = new Set(results.map((cell) => `${driverOf(cell)} ${cell.cell_id}`));
    return results.filter(({ cell_id }) => drivers.every((name) => present.has(`${name} ${cell_id}`)));
  };
  const common = ofAll(cells);
  const timed = ofAll(common.filter((cell) => columnOf(cell) === 'Delivered' && cell.action_ms));
  const rows = drivers.map((name) => {
    const own = common.filter((cell) => driverOf(cell) === name);
    const times = timed.flatMap((cell) => (driverOf(cell) === name ? cell.action_ms! : [])).sort((a, b) => a - b);
    const median = times.length > 0 ? `${Math.round(times[Math.floor(times.length / 2)]!)} ms` : '';
    return [
      plain(name),
      own.length,
      ...columns.map((column) => own.filter((cell) => columnOf(cell) === column).length),
      median,
    ];
  });
  const count = new Set(timed.map(({ cell_id }) => cell_id)).size;
  const note = `Time is the median of a cell's actions, over the ${count} cells that every driver delivered.`;
  return `${table(['Driver', 'Cells', ...columns, 'Time'], rows)}\n\n${note}`;
}
